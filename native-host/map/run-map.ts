import type { DrawingReport } from '../../shared/crawl/drawing/crawl-drawing.ts';
import { drawingFor, type RenderMode } from '../../shared/crawl/drawing/options.ts';
import type { JobContext } from '../../shared/job/progress.ts';
import { type MapCrawlOptions, mapFrom } from '../../shared/map/crawl-map.ts';
import { SiteMap } from '../../shared/map/site-map.ts';
import { openBrowser } from '../browser/browser.ts';
import { openHttpClient } from '../http/client.ts';
import type { MapJournal } from './journal.ts';
import { resumeFrom } from './resume.ts';

export type MapSettings = Pick<MapCrawlOptions, 'scope' | 'level' | 'connections' | 'outside' | 'follow' | 'ignore'> & {
  readonly resources?: boolean;
  readonly render?: RenderMode;
};

export interface MapOutcome {
  readonly map: SiteMap;
  readonly ignored: number;
  readonly drawing?: DrawingReport;
  /** `failed` and `interrupted` are worth carrying on from, and replace no earlier map. */
  readonly ending: 'complete' | 'full' | 'interrupted' | 'failed';
}

export async function runMap(
  start: string,
  { resources, render = 'auto', ...settings }: MapSettings,
  journal: MapJournal,
  context: JobContext,
): Promise<MapOutcome> {
  const map = new SiteMap();
  const client = openHttpClient({ crawlFrom: start });
  const full = new AbortController();
  const signal = AbortSignal.any([context.signal, full.signal]);
  let [ignored, done, bytes] = [0, 0, 0];
  const browser = openBrowser();
  const drawing = await mapFrom(start, {
    ...settings,
    ...(await resumeFrom(journal, client.fetch)),
    signal,
    needs: resources,
    drawing: drawingFor(render, { goal: 'links', browser, confirm: context.confirm }),
    onIgnored: () => ignored++,
    onEvent(event): void {
      if (event.kind === 'page') bytes += event.snapshot.bytes.length;
    },
    onResult(result): void {
      map.record(result);
      if (map.isFull) full.abort();
      context.emit({ kind: 'progress', done: ++done, total: map.pages.length, bytes, current: result.url });
    },
  }).finally(() => Promise.all([client.close(), browser.close()]));
  if (!map.pages.some(({ state }) => state === 'read')) return { map, ignored, drawing, ending: 'failed' };
  return { map, ignored, drawing, ending: map.isFull ? 'full' : signal.aborted ? 'interrupted' : 'complete' };
}
