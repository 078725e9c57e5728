import { setTimeout as sleep } from 'node:timers/promises';
import type { SftpServer } from '../../../shared/job/sync-job.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { isTransient } from '../interface/errors.ts';
import type { SftpConnection } from './connection.ts';
import { logIn, type SshLogin } from './login.ts';

const TRIES = 4;

/** Keeps one connection to a server, and logs in again when that breaks. */
export class SftpSession {
  /** Set when it is closed, or the server is gone for good. */
  failure?: unknown;
  readonly #closing = new AbortController();
  #current?: SftpConnection;
  #opening?: Promise<SftpConnection>;
  /** How many requests have succeeded. While that grows, a connection that keeps breaking is still of use. */
  #successes = 0;

  constructor(
    private readonly login: SshLogin,
    private readonly server: Pick<SftpServer, 'attempts' | 'retryDelayMs'>,
  ) {}

  async connection(): Promise<SftpConnection> {
    if (this.failure) throw this.failure;
    if (this.#current && !this.#current.failure) return this.#current;
    this.#opening ??= this.#open().finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  /** Repeats `work` after a transient failure. A break hits all that is under way, so the others' progress counts too. */
  async retrying<Result>(work: () => Promise<Result>, progress: () => number = () => 0): Promise<Result> {
    let furthest = 0;
    for (let failures = 1; ; failures++) {
      const [connection, successes] = [this.#current, this.#successes];
      try {
        const result = await work();
        this.#successes++;
        return result;
      } catch (error) {
        if (this.failure || !isTransient(error)) throw this.failure ?? error;
        if (progress() > furthest) [furthest, failures] = [progress(), 0];
        else if (connection?.failure && this.#successes > successes + 1) failures--;
        if (failures >= TRIES) throw error;
        if (failures > 2) await this.#pause();
      }
    }
  }

  close(reason: unknown = new Trouble('stopped', 'It was stopped.')): void {
    this.failure ??= reason;
    this.#closing.abort(this.failure);
    this.#current?.close(this.failure);
  }

  async #open(): Promise<SftpConnection> {
    const attempts = Math.max(this.server.attempts, this.#current ? TRIES : 1);
    for (let attempt = 1; ; attempt++) {
      try {
        this.#current = await logIn(this.login, this.#closing.signal);
        if (this.failure) this.#current.close(this.failure);
        return this.#current;
      } catch (error) {
        if (attempt >= attempts || !isTransient(error)) this.close(error);
        await this.#pause();
      }
    }
  }

  async #pause(): Promise<void> {
    await sleep(this.server.retryDelayMs, undefined, this.#closing).catch(() => {});
    if (this.failure) throw this.failure;
  }
}
