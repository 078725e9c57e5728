import type { LinkKind } from '../links/reference.ts';
import { count } from '../text/format.ts';

/** Addresses of other sites count too. */
export const MAX_MAP_PAGES = 200_000;

export const FULL_MAP = `Stopped: a map holds ${count(MAX_MAP_PAGES, 'address', 'addresses')} at most.`;

export const PAGE_STATES = ['unread', 'read', 'moved', 'broken'] as const;

/** `unchecked`: no answer came that settles it. `blocked`: the site keeps Sitewake out, and may let a person in. */
export const DOUBTS = ['unchecked', 'blocked'] as const;

/** An address as a page writes it, with the words of the link. */
export type LabelledLink = readonly [url: string, label: string];

/** One address of a map. */
export interface MapPage {
  readonly url: string;
  readonly state: (typeof PAGE_STATES)[number];
  /** 0 until a server has answered. */
  readonly status: number;
  readonly title: string;
  readonly shout?: string;
  /** Why it is broken, or why it was left unread. */
  readonly problem?: string;
  /** For an `unread` address that was asked for. */
  readonly doubt?: (typeof DOUBTS)[number];
  /** The check of the site is not complete without this address. */
  readonly unfinished?: boolean;
  /** A part of a page, such as an image. */
  readonly role?: 'resource';
  /** The sitemap lists it, and no page links to it. */
  readonly orphan?: boolean;
  /** Indexes into the map's pages, in the order of the document. */
  readonly links: readonly number[];
  /** The words of each of `links`. Empty for a link to a page that was known to work. */
  readonly labels?: readonly string[];
  /** Its links to parts of pages. */
  readonly fragments?: readonly LabelledLink[];
  /** The names that a fragment can reach here. Undefined where that cannot be told. */
  readonly anchors?: readonly string[];
  /** What an `https:` page loads over `http:`. */
  readonly insecure?: readonly LabelledLink[];
  /** The addresses to which only its scripts lead, or whose links its scripts take over. */
  readonly scripted?: readonly string[];
}

/** What a crawl learnt about one address. A `moved` one has its new address as its only link. */
export interface PageResult extends Omit<MapPage, 'links'> {
  readonly links: readonly string[];
  /** Those of `links` that the page loads. */
  readonly needs?: Readonly<Record<string, LinkKind>>;
}

/** Leaves out the links that fail `test`, with their labels. */
export function withLinks(result: PageResult, test: (url: string) => boolean): PageResult {
  const kept = result.links.map(test);
  if (!kept.includes(false)) return result;
  const isKept = (_: string, place: number): boolean => kept[place] === true;
  return { ...result, links: result.links.filter(isKept), labels: result.labels?.filter(isKept) };
}

export function roleOf(kind: LinkKind | undefined): MapPage['role'] {
  return kind && kind !== 'page' && kind !== 'frame' ? 'resource' : undefined;
}

/** Whether the picture has a circle for it. A redirect is no document, and a resource shows only when it is broken. */
export function isDrawn({ state, role, orphan }: MapPage): boolean {
  return state === 'broken' || (state !== 'moved' && !role && !(orphan && state === 'unread'));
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
  indexOf(url: string, role?: MapPage['role']): number {
    const known = this.#indexes.get(url);
    if (known !== undefined || this.isFull) return known ?? -1;
    this.#indexes.set(url, this.pages.length);
    return this.pages.push({ url, state: 'unread', status: 0, title: '', links: [], role }) - 1;
  }

  record(result: PageResult): void {
    const index = this.indexOf(result.url, result.role);
    const isSkipped = result.state === 'unread' && !result.doubt;
    if (index < 0 || (isSkipped && this.pages[index]?.state !== 'unread')) return;
    const { needs, links, ...page } = result;
    const places = links.map((url) =>
      url === result.url ? -1 : (this.#indexes.get(url) ?? this.indexOf(url, roleOf(needs?.[url]))),
    );
    const targets = places.filter((place) => place >= 0);
    const labels = page.labels?.filter((_, at) => (places[at] ?? -1) >= 0);
    // In Node 20, adding fields to a spread object gives each page a hidden class of its own, which is slow.
    const orphan = page.orphan ?? this.pages[index]?.orphan;
    this.pages[index] = Object.assign(page, labels && { labels }, { orphan, links: targets });
    for (const target of targets) {
      const linked = this.pages[target];
      if (linked?.orphan) this.pages[target] = { ...linked, orphan: undefined };
    }
  }

  /** The addresses that a page links to, past any redirects. */
  linksOf({ links }: MapPage): string[] {
    return [...new Set(links.flatMap((link) => this.pages[destination(this.pages, link)]?.url ?? []))];
  }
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

type PageCounts = Record<MapPage['state'] | (typeof DOUBTS)[number] | 'links' | 'resources', number>;

/** Each address counts once. `read`, `unread` and `links` leave resources out. */
export function countPages(pages: readonly MapPage[]): PageCounts {
  const sums = { read: 0, broken: 0, unread: 0, moved: 0, unchecked: 0, blocked: 0, links: 0, resources: 0 };
  for (const { state, doubt, role, orphan, links } of pages) {
    if (orphan && state === 'unread') continue;
    if (doubt || !role || state === 'broken') sums[doubt ?? state]++;
    else if (state === 'read') sums.resources++;
    if (state === 'read') for (const link of links) if (!pages[link]?.role) sums.links++;
  }
  return sums;
}
