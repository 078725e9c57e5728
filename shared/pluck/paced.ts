import { Pacing } from '../crawl/pacing.ts';
import { fetchRobots, type Robots } from '../crawl/robots.ts';
import { getOrCreate } from '../get-or-create.ts';
import { LIMITS } from '../limits.ts';
import { isWebUrl } from '../net/address.ts';
import type { Fetcher } from '../net/fetcher.ts';
import { pause } from '../pause.ts';
import { Trouble } from '../trouble.ts';

interface PacedOptions {
  /** Adds robots.txt and Retry-After, which otherwise do not hold for pages that the user named. */
  readonly obey?: boolean;
  readonly signal?: AbortSignal;
  /** Awaited after each body, so that the next request goes out before the work on this page begins. */
  yieldTurn?(): Promise<unknown>;
}

/** Makes each request wait for a slot of the per-host limiter. The slot ends when the body has been read. */
export function paced(
  fetcher: Fetcher,
  { obey = false, signal, yieldTurn = () => pause(0) }: PacedOptions = {},
): Fetcher {
  const pacing = new Pacing({ signal });
  const robotsByOrigin = new Map<string, Promise<Robots>>();
  const originOf = (url: string): string => `${new URL(url).protocol}//${new URL(url).host}`;

  async function requireAllowed(url: string): Promise<void> {
    const robots = await getOrCreate(robotsByOrigin, originOf(url), (origin) => fetchRobots(fetcher, origin, signal));
    pacing.setDelay(originOf(url), robots.delayMs);
    if (!robots.allows(url)) throw new Trouble('robots', `The site's robots.txt does not allow ${url}.`);
  }

  const fetchInSlot: Fetcher = async (request) => {
    const slot = await pacing.acquire(originOf(request.url));
    try {
      const reply = await fetcher(request);
      slot.replied({ status: reply.status, header: (name) => (obey ? reply.header(name) : undefined) });
      async function* body(): AsyncIterable<Uint8Array> {
        try {
          yield* reply.body;
        } finally {
          slot.end();
        }
        await yieldTurn();
      }
      const discard = (): void => {
        reply.discard();
        slot.end();
      };
      return { ...reply, body: body(), discard };
    } catch (error) {
      slot.end();
      throw error;
    }
  };

  return async (request) => {
    if (!obey || !isWebUrl(request.url)) return fetchInSlot(request);
    // A redirect cannot wait for its host's robots.txt, so the request starts over once that is known.
    const allowed = new Set([request.url]);
    await requireAllowed(request.url);
    for (;;) {
      let next: string | undefined;
      const mayFollow = (url: string): boolean => {
        if (!allowed.has(url) && isWebUrl(url) && allowed.size <= LIMITS.redirects) next = url;
        return next === undefined;
      };
      const reply = await fetchInSlot({ ...request, mayFollow });
      if (next === undefined) return reply;
      reply.discard();
      await requireAllowed(next);
      allowed.add(next);
    }
  };
}
