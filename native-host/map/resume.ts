import { partLink } from '../../shared/crawl/parts.ts';
import { type CrawlStore, GUESSED_REASONS, SKIP_REASONS, type Visit } from '../../shared/crawl/visit.ts';
import { type Link, type PageLinks, readLinks } from '../../shared/links/find-links.ts';
import type { ResumeState } from '../../shared/map/crawl-map.ts';
import type { PageResult } from '../../shared/map/site-map.ts';
import { type Fetcher, onlyIfChanged, type Reply } from '../../shared/net/fetcher.ts';
import type { MapJournal, MapJournalEntry } from './journal.ts';

/**
 * Carries on from the journal of an interrupted crawl, and adds to it. Every address is asked for again, since any may
 * have gone meanwhile. What the server says is unchanged is not downloaded.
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
    // A request without headers is no visit but a probe, which needs the content.
    if ((!etag && !modified) || !request.headers) return fetch(request);
    const condition = onlyIfChanged(etag, modified);
    // The condition is about this address alone, so a redirect is followed without it.
    const reply = await fetch({ ...request, headers: { ...request.headers, ...condition }, mayFollow: () => false });
    if (reply.status === 304) confirmed.add(request.url);
    if (reply.status === 304 || !reply.header('location')) return reply;
    reply.discard();
    return fetch(request);
  };

  function keepValidators(visit: Visit, { header }: Reply): void {
    validators.set(visit, { etag: header('etag'), modified: header('last-modified') });
  }
  const store: CrawlStore = {
    hasCopy: ({ url }) => confirmed.has(url),
    savedLinks(visit): PageLinks | undefined {
      const entry = confirmed.has(visit.url) && earlier.get(visit.url);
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
      const {
        at: _at,
        tedium: _tedium,
        etag: _etag,
        modified: _modified,
        ...result
      } = earlier.get(url) as MapJournalEntry;
      return result;
    },
    record(visit, result): void {
      const { etag, modified } = validators.get(visit) ?? {};
      // Without a validator, the page has to be read again in any case.
      if (result.state === 'read' && !etag && !modified) return;
      journal.add({ at: Date.now(), ...result, tedium: visit.trapScore, etag, modified });
    },
  };
  return { resume, fetcher };
}

/** A page with a skipped action link is read again, since only its markup shows the link's label. */
function reusable(entries: Map<string, MapJournalEntry>): Map<string, MapJournalEntry> {
  const isAction = (url: string): boolean =>
    GUESSED_REASONS.some((reason) => entries.get(url)?.problem?.includes(SKIP_REASONS[reason]));
  return new Map([...entries].filter(([, { state, links }]) => state === 'read' && !links.some(isAction)));
}

function linksOf({ links, needs = {} }: MapJournalEntry): Link[] {
  return links.map((url) => partLink({ url, kind: needs[url] ?? 'page' }, url in needs));
}
