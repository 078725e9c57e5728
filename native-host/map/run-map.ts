import type { MirrorScope } from '../../shared/job/mirror-job.ts';
import type { JobContext } from '../../shared/job/progress.ts';
import { mapFrom } from '../../shared/map/mapping.ts';
import { SiteMap } from '../../shared/map/site-map.ts';
import { openHttpClient } from '../http/client.ts';

export interface MapSettings {
  readonly scope: MirrorScope;
  readonly level?: number;
  readonly connections?: number;
  readonly outside?: boolean;
  readonly resources?: boolean;
}

export interface MapOutcome {
  readonly map: SiteMap;
  readonly ignored: number;
  readonly stopped: boolean;
}

export async function runMap(
  start: string,
  ignore: readonly string[],
  settings: MapSettings,
  context: JobContext,
): Promise<MapOutcome> {
  const { scope, level, connections, outside, resources } = settings;
  const map = new SiteMap();
  const client = openHttpClient({ crawlFrom: start });
  const full = new AbortController();
  const signal = AbortSignal.any([context.signal, full.signal]);
  let [ignored, done, bytes] = [0, 0, 0];
  await mapFrom(start, {
    fetcher: client.fetch,
    signal,
    scope,
    level,
    connections,
    ignore,
    outside,
    needs: resources,
    onIgnored: () => ignored++,
    onEvent(event): void {
      if (event.kind === 'page') bytes += event.snapshot.bytes.length;
    },
    onFinding(finding): void {
      map.record(finding);
      if (map.isFull) full.abort();
      context.emit({ kind: 'progress', done: ++done, total: map.pages.length, bytes, current: finding.url });
    },
  }).finally(() => client.close());
  return { map, ignored, stopped: signal.aborted };
}
