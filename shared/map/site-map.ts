import { count } from '../text/format.ts';

/** Addresses of other sites count too. */
export const MAX_MAP_PAGES = 200_000;

export const FULL_MAP = `Stopped: a map holds ${count(MAX_MAP_PAGES, 'address', 'addresses')} at most.`;

export const PAGE_STATES = ['unread', 'read', 'moved', 'broken'] as const;

/** One circle of a map. */
export interface MapPage {
  readonly url: string;
  readonly state: (typeof PAGE_STATES)[number];
  /** 0 until a server has answered. */
  readonly status: number;
  readonly title: string;
  readonly shout?: string;
  /** Why it is broken, or why it was left unread. */
  readonly problem?: string;
  /** When an interrupted crawl read it, where the one that carried on did not ask again. */
  readonly checked?: string;
  /** Indexes into the map's pages, in the order of the document. */
  readonly links: readonly number[];
}

/** What a crawl learnt about one address. A `moved` one has its new address as its only link. */
export interface PageResult extends Omit<MapPage, 'links'> {
  readonly links: readonly string[];
}

/** A growing map. Pages keep their indexes, and one that changes is a new object. The first is where it began. */
export class SiteMap {
  readonly pages: MapPage[];
  readonly #indexes: Map<string, number>;

  constructor(pages: readonly MapPage[] = []) {
    this.pages = [...pages];
    this.#indexes = new Map(pages.map(({ url }, index) => [url, index]));
  }

  get isFull(): boolean {
    return this.pages.length >= MAX_MAP_PAGES;
  }

  find(url: string): MapPage | undefined {
    return this.pages[this.#indexes.get(url) ?? -1];
  }

  /** The index of `url`, which is added as unread if it is new. -1 when there is no room. */
  indexOf(url: string): number {
    const known = this.#indexes.get(url);
    if (known !== undefined || this.isFull) return known ?? -1;
    this.#indexes.set(url, this.pages.length);
    return this.pages.push({ url, state: 'unread', status: 0, title: '', links: [] }) - 1;
  }

  record(result: PageResult): void {
    const index = this.indexOf(result.url);
    if (index < 0 || (result.state === 'unread' && this.pages[index]?.state !== 'unread')) return;
    const links = result.links.map((url) => this.indexOf(url)).filter((target) => target >= 0 && target !== index);
    this.pages[index] = { ...result, links };
  }

  /** The addresses that a page links to, past any redirects. */
  linksOf({ links }: MapPage): string[] {
    return [...new Set(links.flatMap((link) => this.pages[destination(this.pages, link)]?.url ?? []))];
  }
}

/** A page that links to a broken address. */
export interface Referrer {
  readonly page: MapPage;
  /** The address to look for in the page, where that is a redirect to the broken one. */
  readonly via?: string;
}

interface BrokenLink {
  readonly page: MapPage;
  readonly referrers: Referrer[];
}

export function brokenLinks(pages: readonly MapPage[]): BrokenLink[] {
  const broken = new Map<number, BrokenLink>();
  for (const [index, page] of pages.entries()) if (page.state === 'broken') broken.set(index, { page, referrers: [] });
  if (broken.size === 0) return [];
  for (const page of pages) {
    if (page.state === 'moved') continue;
    for (const link of page.links) {
      const end = destination(pages, link);
      broken.get(end)?.referrers.push({ page, via: end === link ? undefined : pages[link]?.url });
    }
  }
  return [...broken.values()];
}

const MAX_HOPS = 25;

/** Where a link ends up, past any redirects. */
export function destination(pages: readonly MapPage[], link: number): number {
  let index = link;
  for (let hops = 0; hops < MAX_HOPS && pages[index]?.state === 'moved'; hops++) {
    index = pages[index]?.links[0] ?? index;
  }
  return index;
}

export function countPages(pages: readonly MapPage[]): Record<MapPage['state'] | 'links', number> {
  const sums = { read: 0, broken: 0, unread: 0, moved: 0, links: 0 };
  for (const { state, links } of pages) {
    sums[state]++;
    if (state === 'read') sums.links += links.length;
  }
  return sums;
}
