import type { DrawingReport } from '../../shared/crawl/drawing/crawl-drawing.ts';
import { drawingFor, type RenderMode } from '../../shared/crawl/drawing/options.ts';
import type { JobContext } from '../../shared/job/progress.ts';
import { type MapCrawlOptions, mapFrom } from '../../shared/map/crawl-map.ts';
import { SiteMap } from '../../shared/map/site-map.ts';
import type { Fetcher } from '../../shared/net/fetcher.ts';
import { Trouble } from '../../shared/trouble.ts';
import { openBrowser } from '../browser/browser.ts';
import { openHttpClient } from '../http/client.ts';
import type { FolderSite } from './folder.ts';
import type { MapJournal } from './journal.ts';
import { resumeFrom } from './resume.ts';

export type MapSettings = Pick<
  MapCrawlOptions,
  'scope' | 'level' | 'connections' | 'outside' | 'follow' | 'ignore' | 'again'
> & {
  readonly resources?: boolean;
  readonly render?: RenderMode;
  readonly folder?: FolderSite;
};

export interface MapOutcome {
  readonly map: SiteMap;
  readonly ignored: number;
  readonly drawing?: DrawingReport;
  /** `failed` and `interrupted` are worth carrying on from, and replace no earlier map. */
  readonly ending: 'complete' | 'full' | 'interrupted' | 'failed';
}

const NO_NETWORK: Fetcher = () => Promise.reject(new Trouble('no-access', 'Only --outside asks other sites.'));

export async function runMap(
  start: string,
  { resources, folder, render = 'auto', ...settings }: MapSettings,
  journal: MapJournal | undefined,
  context: JobContext,
): Promise<MapOutcome> {
  const map = new SiteMap(settings.again?.pages);
  const client = openHttpClient({ crawlFrom: start });
  const fetcher = folder?.fetcher(settings.outside ? client.fetch : NO_NETWORK) ?? client.fetch;
  const full = new AbortController();
  const signal = AbortSignal.any([context.signal, full.signal]);
  let [ignored, done, bytes] = [0, 0, 0];
  const browser = openBrowser();
  const drawing = await mapFrom(start, {
    ...settings,
    ...(journal ? await resumeFrom(journal, fetcher) : { fetcher }),
    signal,
    needs: resources,
    drawing: drawingFor(render, { goal: 'links', browser, confirm: context.confirm }),
    ...(folder && { scope: 'section', inScope: folder.contains }),
    unlinked: settings.level ? undefined : folder?.pages,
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
