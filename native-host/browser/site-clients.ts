import { Pacing } from '../../shared/crawl/pacing.ts';
import {
  type DrawnRequest,
  headerOf,
  placeholderFor,
  type RequestHandler,
  readWhole,
  type WholeReply,
} from '../../shared/render/exchange.ts';
import { PartCache } from '../../shared/render/part-cache.ts';
import type { HttpClient, HttpOptions } from '../http/client.ts';
import { openHttpClient } from '../http/client.ts';

const MAX_IDLE_CLIENTS = 8;
let clients = 0;

interface SiteClient {
  readonly id: number;
  readonly http: HttpClient;
  pages: number;
}

/**
 * Answers the requests of pages that are read one by one, as watch and pluck do. Each site has a client of its own,
 * which refuses private addresses if that site is public. It keeps no cookies: those live in the page's tab.
 */
export class SiteClients {
  readonly #clients = new Map<string, SiteClient>();
  readonly #cache = new PartCache(isShareable);
  /** Not the caller's limiter, since a check holds a slot of that while its page is drawn. */
  readonly #pacing = new Pacing();

  async use<Value>(
    url: string,
    options: HttpOptions,
    work: (handler: RequestHandler) => Promise<Value>,
  ): Promise<Value> {
    const { origin } = new URL(url);
    const key = JSON.stringify([origin, options]);
    const client = this.#clients.get(key) ?? {
      id: ++clients,
      http: openHttpClient({ ...options, crawlFrom: origin, forgetCookies: true }),
      pages: 0,
    };
    this.#clients.delete(key);
    this.#clients.set(key, client);
    client.pages++;
    try {
      return await work(async (request) => {
        const part = sharedPartKey(request);
        const load = (): Promise<WholeReply> => this.#fetch(client.http, request);
        return placeholderFor(request) ?? (part ? this.#cache.get(`${client.id} ${part}`, load) : load());
      });
    } finally {
      client.pages--;
      this.close(MAX_IDLE_CLIENTS);
    }
  }

  /** Closes the idle clients, but for the `kept` that were used last. */
  close(kept = 0): void {
    const idle = [...this.#clients].filter(([, { pages }]) => pages === 0);
    for (const [key, { http }] of idle.reverse().slice(kept)) {
      this.#clients.delete(key);
      http.close();
    }
  }

  async #fetch(http: HttpClient, request: DrawnRequest): Promise<WholeReply> {
    const slot = await this.#pacing.acquire(new URL(request.url).origin);
    try {
      const reply = await http.fetch(request);
      slot.replied(reply);
      return await readWhole(reply);
    } finally {
      slot.end();
    }
  }
}

/** What identifies a script or style sheet with all that the server could vary it by. Data is never shared. */
function sharedPartKey({ url, kind, method, headers = {} }: DrawnRequest): string | undefined {
  if (method || (kind !== 'script' && kind !== 'style')) return undefined;
  return JSON.stringify([url, Object.entries(headers).filter(([name]) => name !== 'referer')]);
}

function isShareable(reply: WholeReply): boolean {
  const isPersonal = /no-store|private/i.test(headerOf(reply, 'cache-control') ?? '') || headerOf(reply, 'set-cookie');
  return reply.status === 200 && !isPersonal && !/\*|referer/i.test(headerOf(reply, 'vary') ?? '');
}
