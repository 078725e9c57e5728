import { getOrCreate } from '../get-or-create.ts';
import { type Reply, retryAfter } from '../net/fetcher.ts';
import { MINUTE, SECOND } from '../text/duration.ts';

export const PACING = {
  /** Requests at once to one host: at the start, and at most. */
  first: 6,
  most: 16,
  overall: 64,
  /** A host that takes longer than this never gets more than `first` requests at once. */
  quickMs: 400,
  longestWaitMs: 5 * MINUTE,
} as const;

export interface PacingOptions {
  /** A fixed number of requests at once to each host. It still falls while a host struggles. */
  readonly connections?: number;
  /** Requests at once across all hosts. */
  readonly overall?: number;
  /** Between the starts of two requests to one host. */
  readonly waitMs?: number;
  /** On abort, every waiting request gets its slot at once. */
  readonly signal?: AbortSignal;
}

/** Permission to make one request. */
export interface RequestSlot {
  /** Call it as soon as the headers are in. */
  replied(reply: Pick<Reply, 'status' | 'header'>): void;
  /** Call it when the body is read or the request has failed. A second call does nothing. */
  end(): void;
}

interface HostState {
  active: number;
  allowed: number;
  bestMs: number;
  waitMs: number;
  notBefore: number;
  timer?: ReturnType<typeof setTimeout>;
  readonly waiting: ((slot: RequestSlot) => void)[];
}

/** The per-host limiter. It raises a host's concurrency while replies are quick, and lowers it when they are not. */
export class Pacing {
  readonly #hosts = new Map<string, HostState>();
  readonly #waitingForOverall = new Set<HostState>();
  #active = 0;

  constructor(private readonly options: PacingOptions = {}) {
    options.signal?.addEventListener('abort', () => {
      for (const host of this.#hosts.values()) this.#grant(host);
    });
  }

  acquire(origin: string): Promise<RequestSlot> {
    const host = this.#host(origin);
    return new Promise((resolve) => {
      host.waiting.push(resolve);
      this.#grant(host);
    });
  }

  /** For a robots.txt's `Crawl-delay`. */
  setDelay(origin: string, waitMs: number): void {
    const host = this.#host(origin);
    host.waitMs = Math.max(host.waitMs, waitMs);
  }

  #host(origin: string): HostState {
    const { connections = PACING.first, waitMs = 0 } = this.options;
    const fresh = { active: 0, allowed: connections, bestMs: Infinity, waitMs, notBefore: 0, waiting: [] };
    return getOrCreate(this.#hosts, origin, () => fresh);
  }

  #grant(host: HostState): void {
    clearTimeout(host.timer);
    const { signal, connections = 0, overall = PACING.overall } = this.options;
    while (host.waiting.length > 0) {
      const now = performance.now();
      if (!signal?.aborted) {
        if (host.active >= Math.floor(host.allowed)) return;
        if (this.#active >= Math.max(overall, connections)) return void this.#waitingForOverall.add(host);
        if (now < host.notBefore) {
          host.timer = setTimeout(() => this.#grant(host), host.notBefore - now);
          return;
        }
      }
      host.notBefore = now + host.waitMs;
      host.waiting.shift()?.(this.#begin(host, now));
    }
  }

  #begin(host: HostState, began: number): RequestSlot {
    host.active++;
    this.#active++;
    let ended = false;
    return {
      replied: (reply) => {
        this.#adapt(host, reply, performance.now() - began);
        this.#grant(host);
      },
      end: () => {
        if (ended) return;
        ended = true;
        host.active--;
        this.#active--;
        const [first] = this.#waitingForOverall;
        if (first && this.#waitingForOverall.delete(first)) this.#grant(first);
        this.#grant(host);
      },
    };
  }

  #adapt(host: HostState, reply: Pick<Reply, 'status' | 'header'>, ms: number): void {
    const { connections } = this.options;
    if (reply.status === 429 || reply.status === 503) {
      const asked = retryAfter(reply, Date.now()) ?? 0;
      host.allowed = Math.max(1, host.allowed / 2);
      // On a longer Retry-After, the caller gives up rather than wait.
      if (asked <= PACING.longestWaitMs) host.notBefore = Math.max(host.notBefore, performance.now() + asked);
      return;
    }
    host.bestMs = Math.min(host.bestMs, ms);
    const usual = connections ?? PACING.first;
    if (ms > 4 * host.bestMs + SECOND) host.allowed = Math.max(Math.min(2, host.allowed), host.allowed - 1);
    else if (host.allowed < usual) host.allowed = Math.min(usual, host.allowed + 0.25);
    else if (connections) return;
    else if (ms < Math.min(PACING.quickMs, 1.5 * host.bestMs + 50))
      host.allowed = Math.min(PACING.most, host.allowed + 0.5);
    else host.allowed = Math.max(usual, host.allowed - 1);
  }
}
