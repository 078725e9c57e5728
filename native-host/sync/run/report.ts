import { withAdvice } from '../../../shared/job/advice.ts';
import type { JobContext } from '../../../shared/job/progress.ts';
import type { SyncProblem, SyncSummary } from '../../../shared/job/sync-job.ts';

const PROGRESS_MS = 50;

/** Counts what a run does, and tells its caller as it goes. */
export class SyncReport {
  readonly counts = { downloaded: 0, uploaded: 0, unchanged: 0, deleted: 0, bytes: 0 };
  readonly conflicts: { path: string; copy: string }[] = [];
  readonly failed: SyncProblem[] = [];
  readonly skipped: SyncProblem[] = [];
  trashed = 0;
  stopped = false;
  done = 0;
  total = 0;
  #current?: string;
  #reportedAt = 0;

  constructor(private readonly context: JobContext) {}

  log(level: 'wire' | 'info' | 'warning', text: string): void {
    this.context.emit({ kind: 'log', level, text });
  }

  skip(problem: SyncProblem): void {
    this.#note('skipped', 'Skipped', problem);
  }

  fail(problem: SyncProblem): void {
    this.#note('failed', 'Failed', problem);
  }

  #note(about: 'failed' | 'skipped', word: string, { item, code, reason }: SyncProblem): void {
    this[about].push({ item, code, reason: withAdvice(reason, code, this.context.source) });
    this.context.emit({ kind: 'log', level: 'info', about, text: `${word} ${item}: ${reason}` });
  }

  progress(current = this.#current): void {
    this.#current = current;
    if (performance.now() - this.#reportedAt < PROGRESS_MS && (this.done < this.total || this.total === 0)) return;
    this.#reportedAt = performance.now();
    this.context.emit({ kind: 'progress', done: this.done, total: this.total, bytes: this.counts.bytes, current });
  }

  addBytes(bytes: number): void {
    this.counts.bytes += bytes;
    this.progress();
  }

  summary(): SyncSummary {
    const { counts, failed, skipped, conflicts, trashed, stopped } = this;
    return { ...counts, failed, skipped, conflicts, trashed, stopped };
  }
}
