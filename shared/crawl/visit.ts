import type { Snapshot } from '../html/snapshot.ts';
import type { Link, LinkKind, PageLinks } from '../links/find-links.ts';
import type { Reply } from '../net/fetcher.ts';
import type { TroubleCode } from '../trouble-code.ts';
import type { PagePart } from './parts.ts';

export const SKIP_REASONS = {
  scope: 'it is outside the scope',
  level: 'it is deeper than the level asked for',
  ignored: 'it is excluded',
  robots: 'robots.txt asks crawlers to keep out',
  private: 'it is on a private network, and the crawl began on a public one',
  endless: 'it seems part of an endless series of addresses',
  limit: 'the limit of pages was reached',
  action: 'it could log you out or act in your name',
  nofollow: 'the link is marked nofollow',
} as const;
export type SkipReason = keyof typeof SKIP_REASONS;

/** The reasons that are guessed from a link's wording. The user may overrule them for an address. */
export const GUESSED_REASONS: readonly SkipReason[] = ['action', 'nofollow'];

/** One address that a crawl has met. */
export interface Visit {
  /** Without fragment, login or session id. */
  readonly url: string;
  /** The address as it was found, where that differs: the site may need its session id. */
  readonly found?: string;
  kind: LinkKind;
  /** A resource that a page loads, such as an image. Scope and level do not apply to it. */
  needed: boolean;
  /** The user asked for it, so nothing rules it out. */
  named: boolean;
  /** 1 for a named page and its resources. */
  depth: number;
  /** The document that led to it. */
  from?: Visit;
  state: 'queued' | 'active' | 'done' | 'skipped';
  skipped?: SkipReason;
  redirectsTo?: Visit;
  /** How many redirects led here. */
  hops?: number;
  /** The length of a document, once it is read. */
  size?: number;
  /** The hash of its source, set only if it is as long as the page that led to it. */
  repeatHash?: number;
  /** Grows along a chain of pages that bring nothing new. See traps.ts. */
  trapScore: number;
}

/** A link without its place in a document. */
export type BareLink = Pick<Link, 'url' | 'kind' | 'needed'>;

export const PAGE_FORMS = ['served', 'stripped', 'drawn'] as const;

export interface CrawledDocument {
  readonly snapshot: Snapshot;
  readonly page: PageLinks;
  /** Present for a page whose scripts matter. */
  readonly drawing?: {
    /** `snapshot` is the page as it was `served`, that page `stripped` of its scripts, or as they have `drawn` it. */
    readonly holds: (typeof PAGE_FORMS)[number];
    /** The page as it was served. */
    readonly source: Snapshot;
    readonly parts: readonly PagePart[];
    /** It could not be drawn, so a later crawl should try again. */
    readonly isUndrawn?: boolean;
  };
}

/**
 * `request` and `reading` are stages. Each visit then ends in one of the others, though a skipped one is taken up again
 * when a later link admits it. A redirect's target is a visit of its own.
 */
export type CrawlEvent = { readonly visit: Visit } & (
  | { readonly kind: 'request' | 'reading' }
  | ({ readonly kind: 'page'; readonly status: number } & CrawledDocument)
  | { readonly kind: 'file'; readonly status: number; readonly contentType: string }
  | { readonly kind: 'unchanged' }
  | { readonly kind: 'redirect'; readonly to: Visit }
  | { readonly kind: 'failed'; readonly code: TroubleCode; readonly message: string; readonly status?: number }
  | { readonly kind: 'skipped'; readonly reason: SkipReason }
);

/** Stores what a crawl fetches. Without one, files are not downloaded. What it throws fails that visit alone. */
export interface CrawlStore {
  /** It has a copy, which a temporary redirect must not displace. */
  hasCopy?(visit: Pick<Visit, 'url'>): boolean;
  /** Its copy is so new that there is no need to ask. */
  isFresh?(visit: Visit): boolean;
  /** Headers that make the request conditional. */
  headers?(visit: Visit): Record<string, string> | undefined;
  /** The links of its copy, so that the crawl goes on through a page that is unchanged or has failed. */
  savedLinks?(visit: Visit, status?: number): PageLinks | undefined;
  /** The same links without their markup, if it knows them without reading its copy. */
  indexedLinks?(visit: Visit, status?: number): readonly BareLink[] | undefined;
  /** Its copy was made from this very source, so the page need not be drawn again. */
  hasDrawn?(visit: Visit, source: Snapshot, reply: Reply): boolean;
  /** More files that a saved page needs. */
  addParts?(visit: Visit, parts: readonly PagePart[]): void;
  /** May refuse a document before its links are followed. */
  checkDocument?(visit: Visit, document: CrawledDocument, reply: Reply): Promise<void>;
  /** Called when the crawl has decided about each of the document's links. */
  saveDocument(visit: Visit, document: CrawledDocument, reply: Reply): Promise<void> | void;
  /** Reads the body or discards it. */
  saveFile(visit: Visit, reply: Reply): Promise<void>;
}

export function afterRedirects(visit: Visit | undefined): Visit | undefined {
  return visit?.redirectsTo ? afterRedirects(visit.redirectsTo) : visit;
}
