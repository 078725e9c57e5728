import { type Comparison, compareContent } from '../../../shared/diff/compare.ts';
import { readSnapshot, type SnapshotContent } from '../../../shared/diff/read/content.ts';
import type { Rules } from '../../../shared/diff/rules.ts';
import { findSnapshot } from './snapshots.ts';

/**
 * Compares each version with the one before, and keeps what `extract` takes from each comparison. A version that is gone
 * or lacks a watched region is skipped.
 */
export async function diffVersions<Result>(
  id: string,
  times: readonly number[],
  rules: Rules,
  extract: (comparison: Comparison, at: number) => Result,
): Promise<Result[]> {
  const diffs: Result[] = [];
  let before: SnapshotContent | undefined;
  for (const at of times) {
    const snapshot = await findSnapshot(id, at);
    const after = snapshot && (await readSnapshot(snapshot, rules, before));
    if (!after || (before && after.missingRegions.length > 0)) continue;
    if (before) diffs.push(extract(compareContent(before, after), at));
    before = after;
  }
  return diffs;
}
