import { setMaxListeners } from 'node:events';
import { formatDuration } from '../../shared/text/duration.ts';
import { Trouble } from '../../shared/trouble.ts';
import type { ResponseObserver } from './exchange.ts';
import { cutOff, networkTrouble } from './network-errors.ts';

/** The connection is paused while this many bytes are unread. */
const HIGH_WATER_MARK = 512 * 1024;
/** An unwanted body up to this size is read anyway, which is cheaper than a new connection. */
const MAX_DRAINED_BYTES = 64 * 1024;

export type ResponseHeaders = Readonly<Record<string, string | readonly string[] | undefined>>;

export interface FlowControl {
  resume(): void;
  abort(): void;
}

/**
 * One response, before redirects and decompression. Either HTTP version writes to it, and iterating reads the body.
 * It stands in for undici's `request` with its stream and AbortSignal, which cost jobs up to a fifth more CPU time.
 */
export class RawResponse implements AsyncIterableIterator<Uint8Array> {
  status = 0;
  headers: ResponseHeaders = {};
  flow: FlowControl | undefined;
  observer: ResponseObserver | undefined;
  ended = false;

  readonly #host: string;
  readonly #signal: AbortSignal | undefined;
  readonly #idleTimer: NodeJS.Timeout;
  readonly #onAbort = (): void => this.#stop(this.#signal?.reason);
  #chunks: Uint8Array[] = [];
  #unread = 0;
  #discarded = false;
  #failure: unknown;
  #wake: (() => void) | undefined;

  constructor(host: string, silenceMs: number, signal?: AbortSignal) {
    this.#host = host;
    this.#signal = signal;
    this.#idleTimer = setTimeout(() => {
      if (this.#unread >= HIGH_WATER_MARK) this.#idleTimer.refresh();
      else this.fail(new Trouble('timeout', `${host} sent nothing for ${formatDuration(silenceMs)}.`));
    }, silenceMs);
    if (signal) setMaxListeners(0, signal);
    signal?.addEventListener('abort', this.#onAbort);
  }

  begin(status: number, headers: ResponseHeaders): void {
    if (this.ended) return;
    this.status = status;
    this.headers = headers;
    this.#idleTimer.refresh();
    this.#wake?.();
  }

  /** False asks the connection to pause until `flow.resume`. */
  push(chunk: Uint8Array): boolean {
    if (this.ended || chunk.length === 0) return true;
    this.observer?.chunk(chunk);
    this.#unread += chunk.length;
    if (this.#discarded) {
      this.discard();
      return true;
    }
    this.#chunks.push(chunk);
    this.#idleTimer.refresh();
    this.#wake?.();
    return this.#unread < HIGH_WATER_MARK;
  }

  end(isWhole = true): void {
    if (!this.ended) this.observer?.end(this.status, this.headers, isWhole);
    this.ended = true;
    clearTimeout(this.#idleTimer);
    this.#signal?.removeEventListener('abort', this.#onAbort);
    this.#wake?.();
  }

  fail(cause: unknown): void {
    if (this.ended) return;
    const hasHead = this.status > 0 && !(cause instanceof Trouble);
    this.#stop(hasHead ? cutOff(this.#host, cause) : networkTrouble(cause, this.#host));
  }

  discard(): void {
    this.#discarded = true;
    this.#chunks = [];
    if (Math.max(this.#unread, Number(this.headers['content-length']) || 0) > MAX_DRAINED_BYTES) this.#stop(undefined);
  }

  /** Waits for the status and headers. */
  async head(): Promise<void> {
    if (!this.status && !this.ended) await this.#nextEvent();
    if (!this.status) throw this.#failure;
  }

  async next(): Promise<IteratorResult<Uint8Array>> {
    while (this.#chunks.length === 0 && !this.ended) await this.#nextEvent();
    const value = this.#chunks.shift();
    if (!value) {
      if (this.#failure) throw this.#failure;
      return { done: true, value };
    }
    const wasFull = this.#unread >= HIGH_WATER_MARK;
    this.#unread -= value.length;
    if (wasFull && this.#unread < HIGH_WATER_MARK && !this.ended) {
      this.#idleTimer.refresh();
      this.flow?.resume();
    }
    return { done: false, value };
  }

  async return(): Promise<IteratorResult<Uint8Array>> {
    this.#stop(undefined);
    return { done: true, value: undefined };
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  #nextEvent(): Promise<void> {
    return new Promise((wake) => {
      this.#wake = wake;
    });
  }

  #stop(failure: unknown): void {
    if (this.ended) return;
    this.#failure = failure;
    this.end(false);
    this.flow?.abort();
  }
}

/** The method and body of any request but a GET. */
export interface Upload {
  readonly method: string;
  readonly body: Buffer;
}

/** How long an unused connection is kept. Apache drops its own after five seconds. */
export const KEEP_ALIVE_MS = 4000;
export const MAX_HEADER_BYTES = 256 * 1024;
