import { latin1toString } from '@exodus/bytes/single-byte.js';
import { getOrCreate } from '../../get-or-create.ts';
import { mediaTypeOf } from '../../html/snapshot.ts';
import type { LinkKind } from '../../links/find-links.ts';
import { moduleReferences } from '../../links/modules.ts';
import { type DrawnRequest, headerOf, type WholeReply } from '../../render/exchange.ts';
import { areSameBytes } from '../../same-bytes.ts';
import { canonicalUrl } from '../filters/canonical-url.ts';
import type { PagePart } from '../parts.ts';
import type { Visit } from '../visit.ts';
import type { CrawlDrawingContext } from './context.ts';
import type { PageRequests } from './page-requests.ts';
import { applyPattern, PartPatterns } from './part-patterns.ts';

/** A pattern is given up when it has missed this many times more than it has hit. */
const MAX_MISSES = 5;
const GUESSES_AT_ONCE = 16;

interface RoutedPage {
  readonly visit: Visit;
  readonly scripts: readonly string[];
  readonly tried: Set<string>;
}

/** The files that a site's scripts ask for, and that its copy needs in order to work when it is served. */
export class SiteParts {
  readonly patterns = new PartPatterns();
  readonly #known = new Map<string, PagePart & { readonly type: string }>();
  /** For each address with a query, whether the file is the same without it. */
  readonly #needlessQueries = new Map<string, Promise<boolean>>();
  readonly #routed = new Map<Visit, RoutedPage>();
  readonly #misses = new Map<string, number>();

  constructor(
    private readonly crawl: CrawlDrawingContext,
    private readonly requests: PageRequests,
  ) {}

  find(url: string): PagePart | undefined {
    const { kind } = this.#known.get(url) ?? {};
    return kind && { url, kind };
  }

  /** The file to save for a request that `page` made, if any. */
  async partFor(request: DrawnRequest, reply: WholeReply, page: Visit): Promise<PagePart | undefined> {
    const isRedirect = reply.status > 300 && reply.status < 400 && /script|style|image/.test(request.kind);
    if (request.method || request.kind === 'frame' || (reply.status !== 200 && !isRedirect)) return undefined;
    const type = mediaTypeOf(headerOf(reply, 'content-type') ?? '');
    const known = this.crawl.frontier.find(request.url);
    if (known && !known.needed) return undefined;
    // A whole page is one that the router loads ahead, or the shell that the server gives for a missing file.
    if (
      type === 'text/html' &&
      !isRedirect &&
      /<!doctype|<html|<title/i.test(latin1toString(reply.bytes.subarray(0, 2000)))
    )
      return undefined;
    const url = canonicalUrl(await this.#withoutNeedlessQuery(request, reply, page));
    if (!this.#known.has(url)) {
      this.#known.set(url, { url, type, kind: kindOf(request, type, reply.bytes) });
      if (request.kind !== 'image') this.patterns.addRequest(url);
    }
    return this.find(url);
  }

  /** A page that a router can go to. */
  addRouted(visit: Visit, scripts: readonly string[]): void {
    this.#routed.set(visit, { visit, scripts, tried: new Set() });
  }

  /** Fetches what the patterns predict for each page, and passes on what is there. */
  async guess(onPart: (page: Visit, part: PagePart) => void): Promise<void> {
    const patterns = this.patterns.all();
    const pages = this.#routed.values();
    const work = async (): Promise<void> => {
      for (const { visit, scripts, tried } of pages) {
        for (const { key, pattern, example } of patterns) {
          if (tried.has(key) || (this.#misses.get(key) ?? 0) >= MAX_MISSES || this.crawl.signal.aborted) continue;
          tried.add(key);
          for (const url of applyPattern(pattern, visit.url, scripts)) {
            const part = this.find(url) ?? (await this.#fetchLike(example, url, visit));
            this.#misses.set(key, (this.#misses.get(key) ?? 0) + (part ? -1 : 1));
            if (part) onPart(visit, part);
          }
        }
      }
    };
    await Promise.all(Array.from({ length: GUESSES_AT_ONCE }, work));
  }

  async #fetchLike(example: string, url: string, page: Visit): Promise<PagePart | undefined> {
    const request = { url, kind: 'data', headers: { referer: page.url } } as const;
    const reply = await this.#fetchIfAllowed(request, page);
    const part = reply && (await this.partFor(request, reply, page));
    return part && this.#known.get(part.url)?.type === this.#known.get(example)?.type ? part : undefined;
  }

  /** Scripts add a query to get past caches, often another one on each page. */
  async #withoutNeedlessQuery({ url, kind }: DrawnRequest, reply: WholeReply, page: Visit): Promise<string> {
    const [path = '', query] = url.split('?', 2);
    if (!query || kind !== 'data' || !/\.\w+$/.test(path) || /\.(?:php|aspx?|jsp|cgi)$/i.test(path)) return url;
    const isSame = async (): Promise<boolean> => {
      const bare = await this.#fetchIfAllowed({ url: path, kind }, page);
      return bare?.status === 200 && areSameBytes(bare.bytes, reply.bytes);
    };
    // `list.json?page=1` is the same as `list.json`, but `list.json?page=2` is not, so each address is compared.
    return (await getOrCreate(this.#needlessQueries, url, isSame)) ? path : url;
  }

  async #fetchIfAllowed(request: DrawnRequest, page: Visit): Promise<WholeReply | undefined> {
    if (await this.requests.reasonToRefuse(request, page)) return undefined;
    return this.requests.fetch(request).catch(() => undefined);
  }
}

function kindOf({ kind }: DrawnRequest, type: string, bytes: Uint8Array): LinkKind {
  if (kind === 'style' || type === 'text/css') return 'style';
  if (kind === 'image') return 'image';
  if (kind !== 'script' && !type.endsWith('javascript')) return 'file';
  return moduleReferences(latin1toString(bytes)).length > 0 ? 'module' : 'script';
}
