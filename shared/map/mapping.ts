import { startCrawl } from '../crawl/crawl.ts';
import type { CrawlOptions } from '../crawl/options.ts';
import { type CrawlEvent, SKIP_REASONS } from '../crawl/visit.ts';
import { isWebUrl } from '../net/address.ts';
import type { Link } from '../page/links.ts';
import { ignoreTest } from './ignore.ts';
import type { Finding } from './site-map.ts';

export interface MappingOptions extends Omit<CrawlOptions, 'onEvent' | 'ignores' | 'keeper'> {
  /** The lines of IGNORE.TXT. */
  readonly ignore: readonly string[];
  /** Addresses that the map holds already. */
  readonly done?: readonly string[];
  /** Links that lead out of scope are checked too, and followed no further. */
  readonly outside?: boolean;
  onFinding(finding: Finding): void;
  /** Once for each address. */
  onIgnored(url: string): void;
  onEvent?(event: CrawlEvent): void;
}

/** Failures that say nothing against the link itself. */
const NOT_BROKEN = new Set(['no-access', 'redirect-blocked', 'private-address', 'too-large']);

/** Crawls from `start`, and tells what it finds in the terms of a map. */
export async function mapFrom(start: string, options: MappingOptions): Promise<void> {
  const { ignore, done = [], needs = false, onFinding, onIgnored, onEvent } = options;
  const ignores = ignoreTest(ignore);
  const ignored = new Set<string>();

  function isWanted(url: string): boolean {
    if (ignored.has(url)) return false;
    if (!ignores(url) || crawl.find(url)?.named) return true;
    ignored.add(url);
    onIgnored(url);
    return false;
  }

  function targetsOf(links: readonly Link[]): string[] {
    const mapped = links.filter(
      ({ url, kind, needed }) => (kind === 'page' || kind === 'frame' || (needs && needed)) && isWebUrl(url),
    );
    const written = [...new Set(mapped.map(({ url }) => url))];
    return [...new Set(written.map((url) => crawl.find(url)?.url ?? url))].filter(isWanted);
  }

  function newsOf(event: CrawlEvent): Partial<Finding> | undefined {
    switch (event.kind) {
      case 'page':
        return {
          status: event.status,
          title: event.page.title,
          shout: event.page.shout || undefined,
          links: targetsOf(event.page.links),
        };
      case 'file':
        return { status: event.status };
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

  function tell(event: CrawlEvent): void {
    onEvent?.(event);
    const news = newsOf(event);
    if (news) onFinding({ url: event.visit.url, state: 'read', status: 0, title: '', links: [], ...news });
  }

  const crawl = startCrawl({ ...options, needs, ignores, onEvent: tell });
  for (const url of done) crawl.markDone(url);
  crawl.add(start);
  await crawl.idle();
  if (!options.outside) return;

  const check = startCrawl({
    ...options,
    needs: false,
    level: 1,
    ignores,
    inScope: () => true,
    onEvent: (event) => tell(event.kind === 'page' ? { ...event, page: { ...event.page, links: [] } } : event),
  });
  for (const { url, skipped, from } of crawl.visits()) {
    if (skipped === 'scope') check.offer(url, { kind: 'page', needed: false, depth: 1, from });
  }
  await check.idle();
}
