import { mayRetry, type Reply, retryAfter } from '../net/fetcher.ts';
import { formatRelative } from '../text/duration.ts';
import { codeOf, Trouble } from '../trouble.ts';
import { PACING } from './pacing.ts';

/** The failure scores at which a host gets no more retries, and no more requests. */
export const FAILURE_LIMITS = { retries: 8, requests: 48 } as const;

const TRIES_BY_STATUS: Readonly<Record<number, number>> = { 408: 3, 429: 8, 500: 2, 502: 4, 503: 4, 504: 3 };
const MEANINGS: Readonly<Record<number, string>> = {
  400: 'it does not accept the request',
  401: 'a login is needed, or the one given was refused',
  403: 'access is forbidden',
  404: 'not found',
  405: 'it does not allow this kind of request',
  410: 'it is gone',
  429: 'too many requests',
  451: 'it is withheld for legal reasons',
  503: 'the site is unavailable',
};

const CLASS_MEANINGS: Readonly<Record<number, string>> = {
  3: 'a redirect that leads nowhere',
  4: 'it refuses the request',
  5: 'a fault on its side',
};

/** A reply that is not the content. Its code is `http-status`. */
export class StatusTrouble extends Trouble {
  readonly status: number;
  /** Retry-After asks for a longer pause than a crawl will wait. */
  readonly waitIsTooLong: boolean;

  constructor(reply: Reply) {
    const now = Date.now();
    const wait = reply.status === 429 || reply.status === 503 ? (retryAfter(reply, now) ?? 0) : 0;
    const waitIsTooLong = wait > PACING.longestWaitMs;
    const meaning =
      MEANINGS[reply.status] ?? CLASS_MEANINGS[Math.floor(reply.status / 100)] ?? 'a status that HTTP does not define';
    const advice = waitIsTooLong ? ` It asks to try again ${formatRelative(now + wait, now)}.` : '';
    super('http-status', `The server answered ${reply.status}: ${meaning}.${advice}`);
    this.status = reply.status;
    this.waitIsTooLong = waitIsTooLong;
  }
}

/** How many tries in all this failure is worth. */
export function triesFor(error: unknown): number {
  if (error instanceof StatusTrouble) return error.waitIsTooLong ? 1 : (TRIES_BY_STATUS[error.status] ?? 1);
  // The store keeps the partial download, so each try gets further.
  if (codeOf(error) === 'resumable') return 100;
  return mayRetry(error) ? (codeOf(error) === 'timeout' ? 2 : 4) : 1;
}

/** What a failure adds to its host's score, once its retries are used up. */
export function failureWeight(error: unknown): number {
  if (error instanceof StatusTrouble)
    return error.waitIsTooLong ? FAILURE_LIMITS.requests : Number([429, 502, 503].includes(error.status));
  return codeOf(error) === 'timeout' ? 4 : Number(codeOf(error) === 'unreachable' || codeOf(error) === 'reset');
}

export function backOff(error: unknown, tries: number, signal?: AbortSignal): Promise<void> {
  const ms = codeOf(error) === 'resumable' ? 100 : Math.min(10_000, 200 * 3 ** (tries - 1));
  // A signal of its own, since Node warns of a leak when many wait on one.
  const stopping = AbortSignal.any(signal ? [signal] : []);
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    stopping.onabort = () => resolve(clearTimeout(timer));
  });
}
