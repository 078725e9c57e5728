import { destination, type MapPage } from './site-map.ts';

/** Where an interrupted crawl stood. */
export interface CrawlProgress {
  /** Where its start led, which sets its scope. */
  readonly starts: readonly string[];
  /** The addresses that it has dealt with. */
  readonly done: readonly string[];
  /** Those that it has met and not dealt with. Its scope and level may yet rule them out. */
  readonly pending: readonly PendingAddress[];
}

interface PendingAddress extends Pick<MapPage, 'url' | 'role'> {
  readonly depth: number;
  /** Only scripts lead to it. */
  readonly isScripted?: boolean;
}

/**
 * Reads from a map how far the crawl from its first page came. Undefined if it has to begin again. Pages that other
 * crawls read stay pending: only from a page's markup can a crawl tell which links could act in the user's name.
 */
export function progressOf(pages: readonly MapPage[], readByOthers: readonly string[]): CrawlProgress | undefined {
  const others = new Set(readByOthers);
  const isDone = ({ url, state, problem, unfinished }: MapPage): boolean =>
    !others.has(url) && !unfinished && (state !== 'unread' || !!problem);
  const [first, start] = [pages[0], pages[destination(pages, 0)]];
  if (!first || start?.state !== 'read' || !isDone(start)) return undefined;

  const done: string[] = [];
  const pending: PendingAddress[] = [];
  const scripted = new Set(pages.flatMap((page) => page.scripted ?? []));
  const met = new Set<number>();
  for (let level = [0], depth = 1; level.length > 0; depth++) {
    const next: number[] = [];
    for (const index of level) {
      const page = pages[index];
      if (!page || met.has(index)) continue;
      met.add(index);
      if (!isDone(page)) {
        pending.push({ url: page.url, depth, role: page.role, isScripted: scripted.has(page.url) || undefined });
        continue;
      }
      done.push(page.url);
      for (const link of page.links) if (!met.has(link)) (page.state === 'moved' ? level : next).push(link);
    }
    level = next;
  }
  // A site that sends example.org on to www.example.org may well link to both.
  const isTwin = first !== start && new URL(first.url).pathname === new URL(start.url).pathname;
  return { starts: isTwin ? [start.url, first.url] : [start.url], done, pending };
}
