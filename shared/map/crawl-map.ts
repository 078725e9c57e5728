import { Crawl } from '../crawl/crawl.ts';
import type { DrawingReport } from '../crawl/drawing/crawl-drawing.ts';
import type { CrawlOptions } from '../crawl/options.ts';
import { withParts } from '../crawl/parts.ts';
import { type CrawlEvent, type CrawlStore, SKIP_REASONS, type Visit } from '../crawl/visit.ts';
import type { Link, LinkKind } from '../links/find-links.ts';
import { isWebUrl } from '../net/address.ts';
import { ignoreTest } from './ignore.ts';
import type { CrawlProgress } from './progress.ts';
import type { PageResult } from './site-map.ts';

/** Lets a crawl resume an interrupted one. Its results have the links that IGNORE.TXT rules out too. */
export interface ResumeState {
  readonly store: CrawlStore;
  /** For a page that the store says is unchanged. */
  savedResult(visit: Visit): Partial<PageResult>;
  /** `needs` are the links that the page loads. */
  record(visit: Visit, result: PageResult, needs?: Record<string, LinkKind>): void;
}

export interface MapCrawlOptions extends Omit<CrawlOptions, 'onEvent' | 'ignores'> {
  /** The lines of IGNORE.TXT. */
  readonly ignore: readonly string[];
  /** Addresses that the map holds already. */
  readonly done?: readonly string[];
  /** Continues an interrupted crawl, without asking again for what it has dealt with. */
  readonly progress?: CrawlProgress;
  /** Links that lead out of scope are checked too, and followed no further. */
  readonly outside?: boolean;
  readonly resume?: ResumeState;
  onResult(result: PageResult): void;
  /** Once for each address. */
  onIgnored(url: string): void;
  onEvent?(event: CrawlEvent): void;
}

/** Failures that say nothing against the link itself. */
const NOT_BROKEN = new Set([
  'no-access',
  'redirect-blocked',
  'private-address',
  'too-large',
  'no-browser',
  'browser-failed',
  'needs-drawing',
]);

/** Crawls from `start`, and reports each address as a PageResult. */
export async function mapFrom(start: string, options: MapCrawlOptions): Promise<DrawingReport | undefined> {
  const { ignore, done = [], needs = false, resume, onResult, onIgnored, onEvent } = options;
  const ignores = ignoreTest(ignore);
  const ignored = new Set<string>();

  function isWanted(url: string): boolean {
    if (ignored.has(url)) return false;
    if (!ignores(url) || crawl.find(url)?.named) return true;
    ignored.add(url);
    onIgnored(url);
    return false;
  }

  const isMapped = ({ url, kind, needed }: Link): boolean =>
    (kind === 'page' || kind === 'frame' || (needs && needed)) && isWebUrl(url);
  const knownAs = (url: string): string => crawl.find(url)?.url ?? url;

  function targetsOf(links: readonly Link[]): string[] {
    const written = new Set(links.filter(isMapped).map(({ url }) => url));
    return [...new Set(Array.from(written, knownAs))];
  }

  function needsOf(links: readonly Link[]): Record<string, LinkKind> {
    const needed = links.filter((link) => link.needed && isMapped(link));
    return Object.fromEntries(needed.map(({ url, kind }) => [knownAs(url), kind]));
  }

  function resultOf(event: CrawlEvent): Partial<PageResult> | undefined {
    switch (event.kind) {
      case 'page':
        return {
          status: event.status,
          title: event.page.title,
          shout: event.page.shout || undefined,
          links: targetsOf(withParts(event.page, event.drawing?.parts).links),
        };
      case 'file':
        return { status: event.status };
      case 'unchanged':
        return resume?.savedResult(event.visit);
      case 'redirect':
        if (isWanted(event.to.url)) return { state: 'moved', links: [event.to.url] };
        return { state: 'unread', problem: 'Not read: it redirects to an address that IGNORE.TXT rules out.' };
      case 'failed':
        if (NOT_BROKEN.has(event.code)) return { state: 'unread', problem: `Not read: ${event.message}` };
        return { state: 'broken', status: event.status ?? 0, problem: event.message };
      case 'skipped':
        if (event.reason === 'scope' || event.reason === 'level' || !isWanted(event.visit.url)) return undefined;
        return { state: 'unread', problem: `Not read: ${SKIP_REASONS[event.reason]}.` };
      default:
        return undefined;
    }
  }

  function report(event: CrawlEvent): void {
    onEvent?.(event);
    const fields = resultOf(event);
    if (!fields) return;
    const { kind, visit } = event;
    const result: PageResult = { url: visit.url, state: 'read', status: 0, title: '', links: [], ...fields };
    if (kind !== 'unchanged') resume?.record(visit, result, kind === 'page' ? needsOf(event.page.links) : undefined);
    onResult({ ...result, links: result.links.filter(isWanted) });
  }

  const common = { ...options, ignores, store: resume?.store };
  const crawl = new Crawl({ ...common, needs, onEvent: report });
  const { progress } = options;
  for (const url of progress?.starts ?? []) crawl.markStart(url);
  for (const url of progress?.done ?? done) crawl.markDone(url);
  for (const { url, depth } of progress?.pending ?? []) crawl.addLink(url, { kind: 'page', needed: false, depth });
  if (!progress) crawl.add(start);
  await crawl.idle();
  if (!options.outside) return crawl.drawing?.report;

  const check = new Crawl({
    ...common,
    needs: false,
    level: 1,
    drawing: undefined,
    inScope: () => true,
    onEvent: (event) => report(event.kind === 'page' ? { ...event, page: { ...event.page, links: [] } } : event),
  });
  for (const { url, skipped, from } of crawl.visits()) {
    if (skipped === 'scope') check.addLink(url, { kind: 'page', needed: false, depth: 1, from });
  }
  await check.idle();
  return crawl.drawing?.report;
}
