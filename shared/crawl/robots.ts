import robotsParser from 'robots-parser';
import { type Fetcher, readStart } from '../net/fetcher.ts';
import { SECOND } from '../text/duration.ts';
import { decodeLoosely } from '../text/user-file.ts';
import { backOff } from './retries.ts';

const AGENT = 'sitewake';
const TRIES = 3;
const MAX_BYTES = 2 * 1024 * 1024;
const LONGEST_DELAY_MS = 60 * SECOND;

/** What one origin's robots.txt says to Sitewake. */
export interface Robots {
  allows(url: string): boolean;
  /** robots.txt gives a server error, which forbids everything. */
  readonly isFailing?: boolean;
  readonly delayMs: number;
  readonly sitemaps: readonly string[];
}

const ALLOW_ALL: Robots = { allows: () => true, delayMs: 0, sitemaps: [] };
const FAILING: Robots = { ...ALLOW_ALL, allows: () => false, isFailing: true };

/**
 * It never throws. As RFC 9309 has it, a missing file allows all, and a server error nothing. A host that does not
 * answer counts as open, so that the request for the page itself fails and names the cause.
 */
export async function fetchRobots(fetcher: Fetcher, origin: string, signal?: AbortSignal): Promise<Robots> {
  for (let tries = 1; ; tries++) {
    const robots = await readRobots(fetcher, `${origin}/robots.txt`, signal);
    if (!robots.isFailing || tries === TRIES) return robots;
    await backOff(undefined, tries, signal);
  }
}

async function readRobots(fetcher: Fetcher, url: string, signal?: AbortSignal): Promise<Robots> {
  try {
    const reply = await fetcher({ url, signal });
    if (reply.status >= 300) {
      // Reading a short error page keeps the connection, which discarding it would close.
      await readStart(reply, MAX_BYTES).catch(() => undefined);
      return reply.status >= 500 ? FAILING : ALLOW_ALL;
    }
    const rules = robotsParser(url, decodeLoosely(await readStart(reply, MAX_BYTES)));
    return {
      allows: (address) => rules.isAllowed(address, AGENT) !== false,
      delayMs: Math.min(LONGEST_DELAY_MS, (rules.getCrawlDelay(AGENT) ?? 0) * SECOND),
      sitemaps: rules.getSitemaps(),
    };
  } catch {
    return ALLOW_ALL;
  }
}
