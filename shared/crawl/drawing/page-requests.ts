import { isSameSite } from '../../net/address.ts';
import { type Reply, replyWith } from '../../net/fetcher.ts';
import { type DrawnRequest, headerOf, placeholderFor, readWhole, type WholeReply } from '../../render/exchange.ts';
import { PartCache } from '../../render/part-cache.ts';
import { isAnalytics } from '../../render/signs.ts';
import { shorten } from '../../text/format.ts';
import { Trouble } from '../../trouble.ts';
import { mayHaveSideEffects } from '../filters/action-links.ts';
import { canonicalUrl } from '../filters/canonical-url.ts';
import { isExempt } from '../frontier.ts';
import { backOff, StatusTrouble, triesFor } from '../retries.ts';
import { originOf } from '../scope.ts';
import { SKIP_REASONS, type Visit } from '../visit.ts';
import type { CrawlDrawingContext } from './context.ts';

/** A request of a drawn page that was not sent. */
export interface RefusedRequest {
  readonly url: string;
  readonly from: string;
  readonly reason: string;
}

const MAX_REPORTED = 100;
const MAX_TRIES = 3;
/** Every script sends these, and the crawl's pages share one session. */
const USUAL_HEADER = /^(?:accept-language|cookie|origin|referer|sec-.*)$/;

/** Sends the requests of a crawl's drawn pages, under the crawl's own rules and pacing. Each is sent once. */
export class PageRequests {
  readonly refused = new Map<string, RefusedRequest>();
  readonly #cache = new PartCache(({ status }) => status < 500 && status !== 429);
  /** For each address, the key of its latest reply in the cache. */
  readonly #keys = new Map<string, string>();

  constructor(private readonly crawl: CrawlDrawingContext) {}

  /** Answers a request of `page`, other than that for its document. */
  async answer(request: DrawnRequest, page: Visit): Promise<WholeReply> {
    const { url, kind, method, headers = {} } = request;
    // The crawl visits another site's frames by itself, if at all.
    const isForeignFrame = kind === 'frame' && originOf(url) !== originOf(page.url);
    if (isForeignFrame || (isAnalytics(url) && !isSameSite(url, page.url)))
      throw new Trouble('refused', 'It draws nothing.');
    const asked = method === 'OPTIONS' ? headers['access-control-request-method'] : method;
    if (asked && asked !== 'GET' && asked !== 'HEAD')
      throw this.#refuse(url, page, `it is a ${asked}, which a crawl never sends`);
    if (method === 'OPTIONS') return preflightReply(headers);
    // The size of a picture can decide the layout that is saved.
    const isWantedPicture = kind === 'image' && this.crawl.goal !== 'links' && isSameSite(url, page.url);
    const placeholder = isWantedPicture ? undefined : placeholderFor(request);
    if (placeholder) return placeholder;
    const reason = await this.reasonToRefuse(request, page);
    if (reason) throw this.#refuse(url, page, reason);
    return this.fetch({ ...request, method: undefined, body: undefined });
  }

  async reasonToRefuse({ url, kind }: Pick<DrawnRequest, 'url' | 'kind'>, page: Visit): Promise<string | undefined> {
    const { frontier, ignoreRobots } = this.crawl;
    const link = { kind: 'file', needed: true, depth: page.depth, from: page } as const;
    const earlier = frontier.find(url)?.skipped;
    const reason = frontier.skipReason(url, link, earlier === 'robots' ? undefined : earlier);
    if (reason) return SKIP_REASONS[reason];
    const isAsset = kind === 'script' || kind === 'style' || kind === 'image';
    if (frontier.asUser && !isAsset && !frontier.isAllowed(url) && mayHaveSideEffects(url, false))
      return SKIP_REASONS.action;
    if (ignoreRobots || isExempt(link) || this.#keys.has(canonicalUrl(url))) return undefined;
    return (await this.crawl.robotsOf(url)).allows(url) ? undefined : SKIP_REASONS.robots;
  }

  /** A GET, which the caller has checked against the rules. */
  fetch(request: DrawnRequest): Promise<WholeReply> {
    const url = canonicalUrl(request.url);
    // A server may answer with data or with a page at one address, by the request's headers.
    const own = Object.entries(request.kind === 'data' ? (request.headers ?? {}) : {}).filter(
      ([name, value]) => !USUAL_HEADER.test(name) && value !== '*/*',
    );
    const key = own.length > 0 ? `${url} ${JSON.stringify(own)}` : url;
    this.#keys.set(url, key);
    return this.#cache.get(key, () => this.#send(request));
  }

  /** What drawing got for a visit's address, so that the crawl saves just that, and does not ask again. */
  replyFor({ url, found = url, needed, kind }: Visit): Promise<Reply | undefined> | undefined {
    const key = needed && kind !== 'page' && kind !== 'frame' && this.#keys.get(canonicalUrl(found));
    const reply = key ? this.#cache.find(key) : undefined;
    return reply?.then((whole) =>
      whole?.status === 200 ? { ...replyWith(url, whole.bytes), header: (name) => headerOf(whole, name) } : undefined,
    );
  }

  isReported(url: string): boolean {
    return this.refused.has(shownPath(url));
  }

  async #send(request: DrawnRequest): Promise<WholeReply> {
    const { fetcher, pacing } = this.crawl;
    const signal = request.signal ?? this.crawl.signal;
    for (let tries = 1; ; tries++) {
      const slot = await pacing.acquire(originOf(request.url));
      let failure: unknown;
      try {
        const reply = await fetcher({ ...request, signal, mayFollow: () => false });
        slot.replied(reply);
        const whole = await readWhole(reply);
        failure = reply.status >= 400 ? new StatusTrouble(reply) : undefined;
        // The client keeps the cookies. From the cache they would come again, out of date.
        const headers = whole.headers.filter(([name]) => name !== 'set-cookie');
        if (tries >= Math.min(MAX_TRIES, triesFor(failure))) return { ...whole, headers };
      } catch (error) {
        if (signal.aborted || tries >= Math.min(MAX_TRIES, triesFor(error))) throw error;
        failure = error;
      } finally {
        slot.end();
      }
      await backOff(failure, tries, signal);
    }
  }

  #refuse(url: string, page: Visit, reason: string): Trouble {
    const path = shownPath(url);
    if (this.refused.size < MAX_REPORTED && !this.refused.has(path))
      this.refused.set(path, { url: path, from: page.url, reason });
    return new Trouble('refused', `${path} was not asked for: ${reason}`);
  }
}

/** The browser asks before some requests to another origin. Its reply still decides whether the page may read it. */
function preflightReply({
  origin = '*',
  'access-control-request-headers': names = '',
}: Record<string, string>): WholeReply {
  const allowed = Object.entries({ origin, headers: names, credentials: 'true' });
  const headers = allowed.map(([name, value]) => [`access-control-allow-${name}`, value] as const);
  return { status: 204, headers, bytes: new Uint8Array() };
}

/** The query may hold what the page wanted to tell, and differs each time. */
function shownPath(url: string): string {
  return shorten(url.replace(/\?.*/s, ''), 200);
}
