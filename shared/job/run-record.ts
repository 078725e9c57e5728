import { count } from '../text/format.ts';
import type { MirrorSummary } from './mirror-job.ts';
import type { RunRecord } from './saved-job.ts';
import { describeChanges, hasChanges } from './site-changes.ts';
import { describeCounts, describeProblem } from './summary.ts';
import type { SyncSummary } from './sync-job.ts';

export const STOPPED_ON_REQUEST = 'It was stopped on request.';

function notesOf(summary: MirrorSummary | SyncSummary): string[] {
  if ('notes' in summary) return [...summary.notes];
  const { conflicts, trashed } = summary;
  return [
    conflicts.length > 0 && `${count(conflicts.length, 'file')} changed on both sides, and both versions are kept.`,
    trashed > 0 && `The trash holds ${count(trashed, 'file')} from this run.`,
  ].filter((note) => note !== false);
}

/** What a saved job remembers of a run. */
export function toRunRecord(summary: MirrorSummary | SyncSummary, startedAt: number, endedAt: number): RunRecord {
  const { failed, stopped, downloaded, uploaded, unchanged, deleted } = summary;
  const cause = downloaded + uploaded + unchanged + deleted === 0 ? failed[0] : undefined;
  // A mirror's own address is shown beside this text already.
  const isStart = 'notes' in summary && failed.length === 1 && !cause?.from;
  const changes = 'notes' in summary ? summary.changes : undefined;
  return {
    startedAt,
    endedAt,
    outcome: cause ? 'failed' : stopped ? 'stopped' : failed.length > 0 ? 'partial' : 'done',
    text: cause
      ? isStart
        ? cause.reason
        : describeProblem(cause)
      : `${describeCounts(summary)}.${changes && hasChanges(changes) ? ` ${describeChanges(changes)}.` : ''}`,
    notes: notesOf(summary),
    failedCount: failed.length,
    stopReason: stopped ? ('notes' in summary && summary.stopReason) || STOPPED_ON_REQUEST : undefined,
  };
}

/** A run that ended without a summary. Without a `reason`, it was stopped. */
export function failedRunRecord(reason: string | undefined, startedAt: number, endedAt: number): RunRecord {
  const outcome = reason === undefined ? 'stopped' : 'failed';
  return { startedAt, endedAt, outcome, text: reason ?? 'Stopped before it had finished.', notes: [], failedCount: 0 };
}
