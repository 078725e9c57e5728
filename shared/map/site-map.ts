import { count } from '../text/format.ts';

/** Addresses of other sites count too. */
export const MOST_PAGES = 200_000;

export const FULL_MAP = `Stopped: a map holds ${count(MOST_PAGES, 'address', 'addresses')} at most.`;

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
  /** Places in the map's pages, in the order of the document. */
  readonly links: readonly number[];
}

/** What a crawl learnt about one address. A `moved` one has its new address as its only link. */
export interface Finding extends Omit<MapPage, 'links'> {
  readonly links: readonly string[];
}

/** A growing map. Pages keep their places, and one that changes is a new object. The first is where it began. */
export class SiteMap {
  readonly pages: MapPage[];
  readonly #places: Map<string, number>;

  constructor(pages: readonly MapPage[] = []) {
    this.pages = [...pages];
    this.#places = new Map(pages.map(({ url }, place) => [url, place]));
  }

  get isFull(): boolean {
    return this.pages.length >= MOST_PAGES;
  }

  find(url: string): MapPage | undefined {
    return this.pages[this.#places.get(url) ?? -1];
  }

  /** The place of `url`, which joins as unread if it is new. -1 when there is no room. */
  placeOf(url: string): number {
    const known = this.#places.get(url);
    if (known !== undefined || this.isFull) return known ?? -1;
    this.#places.set(url, this.pages.length);
    return this.pages.push({ url, state: 'unread', status: 0, title: '', links: [] }) - 1;
  }

  record(finding: Finding): void {
    const place = this.placeOf(finding.url);
    if (place < 0 || (finding.state === 'unread' && this.pages[place]?.state !== 'unread')) return;
    const links = finding.links.map((url) => this.placeOf(url)).filter((target) => target >= 0 && target !== place);
    this.pages[place] = { ...finding, links };
  }

  /** The addresses that a page links to, past any redirects. */
  linksOf({ links }: MapPage): string[] {
    return [...new Set(links.flatMap((link) => this.pages[destination(this.pages, link)]?.url ?? []))];
  }
}

/** A page that holds a broken link. */
export interface Holder {
  readonly page: MapPage;
  /** The address to look for in the page, where that is a redirect to the broken one. */
  readonly via?: string;
}

interface BrokenLink {
  readonly page: MapPage;
  readonly holders: readonly Holder[];
}

export function brokenLinks(pages: readonly MapPage[]): BrokenLink[] {
  const broken = new Map<number, { page: MapPage; holders: Holder[] }>();
  for (const [place, page] of pages.entries()) if (page.state === 'broken') broken.set(place, { page, holders: [] });
  if (broken.size === 0) return [];
  for (const page of pages) {
    if (page.state === 'moved') continue;
    for (const link of page.links) {
      const end = destination(pages, link);
      broken.get(end)?.holders.push({ page, via: end === link ? undefined : pages[link]?.url });
    }
  }
  return [...broken.values()];
}

const MOST_HOPS = 25;

/** Where a link ends up, past any redirects. */
export function destination(pages: readonly MapPage[], link: number): number {
  let place = link;
  for (let hops = 0; hops < MOST_HOPS && pages[place]?.state === 'moved'; hops++) {
    place = pages[place]?.links[0] ?? place;
  }
  return place;
}

interface Tally {
  readonly read: number;
  readonly broken: number;
  readonly unread: number;
  readonly links: number;
}

export function tally(pages: readonly MapPage[]): Tally {
  const sums = { read: 0, broken: 0, unread: 0, moved: 0, links: 0 };
  for (const { state, links } of pages) {
    sums[state]++;
    if (state === 'read') sums.links += links.length;
  }
  return sums;
}
