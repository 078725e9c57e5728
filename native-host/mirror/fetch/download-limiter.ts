import { setTimeout as sleep } from 'node:timers/promises';
import { ASK_AT, type MirrorJob } from '../../../shared/job/mirror-job.ts';
import type { JobContext } from '../../../shared/job/progress.ts';
import { count, formatBytes } from '../../../shared/text/format.ts';
import { Trouble } from '../../../shared/trouble.ts';

/** A run's context, with a way to end the run early and say why. */
export interface HaltableContext extends JobContext {
  halt(why: string): void;
}

/** Counts what a run downloads, and holds it to the job's limits of rate and size. */
export class DownloadLimiter {
  bytes = 0;
  pages = 0;
  readonly #job: MirrorJob;
  readonly #run: HaltableContext;
  /** When all that has come so far will have been within the rate. */
  #paidAt = 0;
  #question?: Promise<void>;

  constructor(job: MirrorJob, run: HaltableContext) {
    this.#job = job;
    this.#run = run;
  }

  checkSize(size: number): void {
    const { maxFileBytes = Infinity } = this.#job;
    if (size > maxFileBytes) throw new Trouble('over-size', `it is larger than ${formatBytes(maxFileBytes)}`);
  }

  /** Takes as long as the rate requires. */
  async add(bytes: number): Promise<void> {
    const { bytesPerSecond } = this.#job;
    this.bytes += bytes;
    if (!bytesPerSecond) return;
    this.#paidAt = Math.max(this.#paidAt, performance.now() - 100) + (1000 * bytes) / bytesPerSecond;
    await this.#pay();
  }

  /** Waits until more may be downloaded, and throws if nothing may. */
  async pass(): Promise<void> {
    const { askWhenLarge, maxTotalBytes = Infinity } = this.#job;
    const { signal, halt } = this.#run;
    if (this.bytes >= maxTotalBytes) halt(`The limit of ${formatBytes(maxTotalBytes)} was reached.`);
    if (askWhenLarge && (this.pages >= ASK_AT.pages || this.bytes >= ASK_AT.bytes)) this.#question ??= this.#ask();
    if (this.#question) await this.#question;
    if (this.#paidAt) await this.#pay();
    signal.throwIfAborted();
  }

  async #pay(): Promise<void> {
    const wait = this.#paidAt - performance.now();
    if (wait > 0) await sleep(wait, undefined, { signal: this.#run.signal });
  }

  async #ask(): Promise<void> {
    const size = `${count(this.pages, 'page')} and ${formatBytes(this.bytes)}`;
    if (!(await this.#run.confirm(`This copy has grown by ${size}, and there is more. Carry on?`))) {
      this.#run.halt(`It paused at ${size}.`);
    }
  }
}
