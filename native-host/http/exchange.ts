import { setMaxListeners } from 'node:events';
import { formatDuration } from '../../shared/text/duration.ts';
import { Trouble } from '../../shared/trouble.ts';
import { cutOff, networkTrouble } from './network-trouble.ts';

/** Unread bytes at which the server is made to wait. */
const HIGH_WATER = 512 * 1024;
/** An unwanted body up to this size is read anyway, which is cheaper than a new connection. */
const WORTH_DRAINING = 64 * 1024;

export type ReplyHeaders = Readonly<Record<string, string | readonly string[] | undefined>>;

/** What a connection lets its exchange do. */
export interface Flow {
  resume(): void;
  abort(): void;
}

/** One request and its reply. A connection of either HTTP version feeds it, and it is read as the raw body. */
export class Exchange implements AsyncIterableIterator<Uint8Array> {
  status = 0;
  headers: ReplyHeaders = {};
  flow: Flow | undefined;
  /** The connection had been used before, so the server may have dropped it meanwhile. */
  reused = false;
  over = false;

  readonly #host: string;
  readonly #signal: AbortSignal | undefined;
  readonly #silence: NodeJS.Timeout;
  readonly #onAbort = (): void => this.#stop(this.#signal?.reason);
  #chunks: Uint8Array[] = [];
  #unread = 0;
  #unwanted = false;
  #failure: unknown;
  #wake: (() => void) | undefined;

  constructor(host: string, silenceMs: number, signal?: AbortSignal) {
    this.#host = host;
    this.#signal = signal;
    this.#silence = setTimeout(() => {
      if (this.#unread >= HIGH_WATER) this.#silence.refresh();
      else this.fail(new Trouble('timeout', `${host} sent nothing for ${formatDuration(silenceMs)}.`));
    }, silenceMs);
    if (signal) setMaxListeners(0, signal);
    signal?.addEventListener('abort', this.#onAbort);
  }

  begin(status: number, headers: ReplyHeaders): void {
    if (this.over) return;
    this.status = status;
    this.headers = headers;
    this.#silence.refresh();
    this.#wake?.();
  }

  /** False asks the connection to pause until `flow.resume`. */
  push(chunk: Uint8Array): boolean {
    if (this.over || chunk.length === 0) return true;
    this.#unread += chunk.length;
    if (this.#unwanted) {
      this.discard();
      return true;
    }
    this.#chunks.push(chunk);
    this.#silence.refresh();
    this.#wake?.();
    return this.#unread < HIGH_WATER;
  }

  end(): void {
    this.over = true;
    clearTimeout(this.#silence);
    this.#signal?.removeEventListener('abort', this.#onAbort);
    this.#wake?.();
  }

  fail(cause: unknown): void {
    if (this.over) return;
    const begun = this.status > 0 && !(cause instanceof Trouble);
    this.#stop(begun ? cutOff(this.#host, cause) : networkTrouble(cause, this.#host));
  }

  discard(): void {
    this.#unwanted = true;
    this.#chunks = [];
    if (Math.max(this.#unread, Number(this.headers['content-length']) || 0) > WORTH_DRAINING) this.#stop(undefined);
  }

  /** Waits for the status and headers. */
  async head(): Promise<void> {
    if (!this.status && !this.over) await this.#news();
    if (!this.status) throw this.#failure;
  }

  async next(): Promise<IteratorResult<Uint8Array>> {
    while (this.#chunks.length === 0 && !this.over) await this.#news();
    const value = this.#chunks.shift();
    if (!value) {
      if (this.#failure) throw this.#failure;
      return { done: true, value };
    }
    const wasFull = this.#unread >= HIGH_WATER;
    this.#unread -= value.length;
    if (wasFull && this.#unread < HIGH_WATER && !this.over) {
      this.#silence.refresh();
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

  #news(): Promise<void> {
    return new Promise((wake) => {
      this.#wake = wake;
    });
  }

  #stop(failure: unknown): void {
    if (this.over) return;
    this.#failure = failure;
    this.end();
    this.flow?.abort();
  }
}

/** An open connection to one origin. */
export interface Connection {
  readonly usable: boolean;
  send(path: string, headers: Readonly<Record<string, string>>, exchange: Exchange): void;
}

/** How long an unused connection is kept. Apache drops its own after five seconds. */
export const IDLE_MS = 4000;
export const MAX_HEADER_BYTES = 256 * 1024;
