import { setTimeout as sleep } from 'node:timers/promises';
import { ASK_AT, type MirrorJob } from '../../../shared/job/mirror-job.ts';
import type { JobContext } from '../../../shared/job/progress.ts';
import { count, formatBytes } from '../../../shared/text/format.ts';
import { Trouble } from '../../../shared/trouble.ts';

/** For a reply that states no length, such as a radio stream, unless the job sets a size of its own. */
const MAX_BYTES_WITHOUT_LENGTH = 4 * 1024 ** 3;

/** A run's context, with a way to end the run early and say why. */
export interface HaltableContext extends JobContext {
  /** Only the first reason is reported, unless `report` says otherwise. */
  halt(why: string, report?: 'always'): void;
}

/** Counts what a run downloads, and holds it to the job's limits of rate and size. */
export class DownloadLimiter {
  bytes = 0;
  pages = 0;
  /** The time at which the bytes so far fit the job's rate. */
  #allowedAt = 0;
  #question?: Promise<void>;

  constructor(
    private readonly job: MirrorJob,
    private readonly run: HaltableContext,
  ) {}

  checkSize(size: number, hasLength = true): void {
    const { maxFileBytes } = this.job;
    if (maxFileBytes === undefined) {
      if (!hasLength && size > MAX_BYTES_WITHOUT_LENGTH)
        throw new Trouble('too-large', `It goes on past ${formatBytes(MAX_BYTES_WITHOUT_LENGTH)}.`);
    } else if (size > maxFileBytes) throw new Trouble('over-size', `it is larger than ${formatBytes(maxFileBytes)}`);
  }

  /** Takes as long as the rate requires. */
  async add(bytes: number): Promise<void> {
    const { bytesPerSecond } = this.job;
    this.bytes += bytes;
    if (!bytesPerSecond) return;
    this.#allowedAt = Math.max(this.#allowedAt, performance.now() - 100) + (1000 * bytes) / bytesPerSecond;
    await this.#waitForRate();
  }

  /** Waits until more may be downloaded, and throws if nothing may. */
  async pass(): Promise<void> {
    const { askWhenLarge, maxTotalBytes = Infinity } = this.job;
    const { signal, halt } = this.run;
    if (this.bytes >= maxTotalBytes) halt(`The limit of ${formatBytes(maxTotalBytes)} was reached.`);
    if (askWhenLarge && (this.pages >= ASK_AT.pages || this.bytes >= ASK_AT.bytes)) this.#question ??= this.#ask();
    if (this.#question) await this.#question;
    if (this.#allowedAt) await this.#waitForRate();
    signal.throwIfAborted();
  }

  async #waitForRate(): Promise<void> {
    const wait = this.#allowedAt - performance.now();
    if (wait > 0) await sleep(wait, undefined, { signal: this.run.signal });
  }

  async #ask(): Promise<void> {
    const size = `${count(this.pages, 'page')} and ${formatBytes(this.bytes)}`;
    if (!(await this.run.confirm(`This copy has grown by ${size}, and there is more. Carry on?`))) {
      this.run.halt(`It paused at ${size}.`);
    }
  }
}
