import { partLink } from '../../shared/crawl/parts.ts';
import { type CrawlStore, GUESSED_REASONS, SKIP_REASONS, type Visit } from '../../shared/crawl/visit.ts';
import { type Link, type PageLinks, readLinks } from '../../shared/links/find-links.ts';
import type { ResumeState } from '../../shared/map/crawl-map.ts';
import { brokenLinks, type PageResult, SiteMap } from '../../shared/map/site-map.ts';
import { type Fetcher, onlyIfChanged, type Reply } from '../../shared/net/fetcher.ts';
import type { MapJournal, MapJournalEntry } from './journal.ts';

/**
 * Carries on from the journal of an interrupted crawl, and adds to it. As in a mirror, a server that can say whether a
 * page has changed is asked, and other pages are taken as they were. The map says when those were read.
 */
export async function resumeFrom(
  journal: MapJournal,
  fetch: Fetcher,
): Promise<{ resume: ResumeState; fetcher: Fetcher }> {
  const earlier = reusable(await journal.read());
  const confirmed = new Set<string>();
  const validators = new WeakMap<Visit, Pick<MapJournalEntry, 'etag' | 'modified'>>();

  const fetcher: Fetcher = async (request) => {
    const { etag, modified } = earlier.get(request.url) ?? {};
    if (!etag && !modified) return fetch(request);
    const condition = onlyIfChanged(etag, modified);
    // The condition is about this address alone, so a redirect is followed without it.
    const reply = await fetch({ ...request, headers: { ...request.headers, ...condition }, mayFollow: () => false });
    if (reply.status === 304) confirmed.add(request.url);
    if (reply.status === 304 || !reply.header('location')) return reply;
    reply.discard();
    return fetch(request);
  };

  function isFresh({ url, named }: Visit): boolean {
    const entry = earlier.get(url);
    return entry !== undefined && !named && !entry.etag && !entry.modified;
  }
  function keepValidators(visit: Visit, { header }: Reply): void {
    validators.set(visit, { etag: header('etag'), modified: header('last-modified') });
  }
  const store: CrawlStore = {
    isFresh,
    hasCopy: ({ url }) => confirmed.has(url),
    savedLinks(visit): PageLinks | undefined {
      const entry = (confirmed.has(visit.url) || isFresh(visit)) && earlier.get(visit.url);
      if (!entry) return undefined;
      visit.trapScore = entry.tedium;
      return { ...readLinks({ url: visit.url, contentType: '', bytes: new Uint8Array() }), links: linksOf(entry) };
    },
    // An unchanged source says nothing of the data that its scripts draw.
    saveDocument: (visit, { drawing }, reply) => (drawing ? undefined : keepValidators(visit, reply)),
    async saveFile(visit, reply): Promise<void> {
      keepValidators(visit, reply);
      reply.discard();
    },
  };

  const resume: ResumeState = {
    store,
    savedResult({ url }): Partial<PageResult> {
      const { at, status, title, shout, links } = earlier.get(url) as MapJournalEntry;
      return { status, title, shout, links, checked: confirmed.has(url) ? undefined : new Date(at).toISOString() };
    },
    record(visit, result, needs): void {
      journal.add({
        at: Date.now(),
        ...result,
        links: [...result.links],
        needs,
        tedium: visit.trapScore,
        ...validators.get(visit),
      });
    },
  };
  return { resume, fetcher };
}

/** Leaves out the pages with broken links, which may have been mended since, so that they are read again. */
function reusable(entries: Map<string, MapJournalEntry>): Map<string, MapJournalEntry> {
  const map = new SiteMap();
  for (const entry of entries.values()) map.record(entry);
  for (const { referrers } of brokenLinks(map.pages)) for (const { page } of referrers) entries.delete(page.url);
  // A page with a skipped action link is read again too, since only its markup shows the link's label.
  const isAction = (url: string): boolean =>
    GUESSED_REASONS.some((reason) => entries.get(url)?.problem?.includes(SKIP_REASONS[reason]));
  return new Map([...entries].filter(([, { state, links }]) => state === 'read' && !links.some(isAction)));
}

function linksOf({ links, needs = {} }: MapJournalEntry): Link[] {
  return links.map((url) => partLink({ url, kind: needs[url] ?? 'page' }, url in needs));
}
