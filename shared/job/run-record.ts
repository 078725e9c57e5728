import { count } from '../text/format.ts';
import type { MirrorSummary } from './mirror-job.ts';
import type { Problem } from './progress.ts';
import { PROBLEMS_KEPT, type Run } from './saved-job.ts';
import { describeCounts, describeProblem } from './summary.ts';
import type { SyncSummary } from './sync-job.ts';

/** The first few, as the Jobs screen shows them. */
export function kept(problems: readonly Problem[]): Problem[] {
  return problems.slice(0, PROBLEMS_KEPT).map(({ item, reason, from }) => ({ item, reason, from }));
}

function notesOf(summary: MirrorSummary | SyncSummary): string[] {
  if ('notes' in summary) return [...summary.notes];
  const conflicts = summary.conflicts
    .slice(0, PROBLEMS_KEPT)
    .map(({ path, copy }) => `${path} changed on both sides. The server's version is kept as ${copy}.`);
  const trash = `The trash holds ${count(summary.trashed, 'file')} from this run. "sitewake trash" lists and restores them.`;
  return summary.trashed > 0 ? [...conflicts, trash] : conflicts;
}

/** What a saved job remembers of a run. */
export function runOf(summary: MirrorSummary | SyncSummary, startedAt: number, endedAt: number): Run {
  const { failed, skipped, stopped, downloaded, uploaded, unchanged, deleted } = summary;
  const cause = downloaded + uploaded + unchanged + deleted === 0 ? failed[0] : undefined;
  // A mirror's own address is shown beside this text already.
  const isStart = 'notes' in summary && failed.length === 1 && !cause?.from;
  return {
    startedAt,
    endedAt,
    outcome: cause ? 'failed' : stopped ? 'stopped' : failed.length > 0 ? 'partial' : 'done',
    text: cause ? (isStart ? cause.reason : describeProblem(cause)) : `${describeCounts(summary)}.`,
    notes: notesOf(summary),
    failedCount: failed.length,
    skippedCount: skipped.length,
    failed: kept(failed),
    skipped: kept(skipped),
  };
}

/** A run that ended without a summary: for a `reason`, or else because it was stopped. */
export function failedRun(reason: string | undefined, startedAt: number, endedAt: number): Run {
  const outcome = reason === undefined ? 'stopped' : 'failed';
  const nothing = { notes: [], failedCount: 0, skippedCount: 0, failed: [], skipped: [] };
  return { startedAt, endedAt, outcome, text: reason ?? 'Stopped before it had finished.', ...nothing };
}
