import { summarize } from '../../../shared/diff/show/summary.ts';
import { compareWithBaseline } from '../../../shared/watch/check/check.ts';
import { changeHistories } from '../watch/histories.ts';
import { loadSnapshot } from '../watch/snapshots.ts';
import { getWatch } from '../watch/watches.ts';
import type { HistoryGap } from './restore-watches.ts';

/** Records what changed across a gap as a check would have. It is unread, unless the user has read a later version. */
export async function compareGap({ id, from, to }: HistoryGap): Promise<void> {
  const [row, before, after] = await Promise.all([getWatch(id), loadSnapshot(id, from), loadSnapshot(id, to)]);
  if (!row) return;
  const { comparison } = await compareWithBaseline({ watch: row.watch, state: {} }, before, after, to);
  if (!comparison) return;
  const summary = summarize(comparison);
  await changeHistories([id], ({ versions, readAt }) => ({
    versions: versions.map((version) => (version.at === to ? { ...version, summary } : version)),
    readAt: readAt > to ? readAt : Math.min(readAt, from),
  }));
}
