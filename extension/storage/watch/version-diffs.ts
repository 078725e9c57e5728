import { compareContent } from '../../../shared/diff/compare.ts';
import { readSnapshot, type SnapshotContent } from '../../../shared/diff/read/content.ts';
import type { Rules } from '../../../shared/diff/rules.ts';
import type { VersionDiff } from '../../../shared/watch/transient-changes.ts';
import { findSnapshot } from './snapshots.ts';

/** Compares each version with the one before. A version that is gone or lacks a watched region is skipped. */
export async function diffVersions(id: string, times: readonly number[], rules: Rules): Promise<VersionDiff[]> {
  const diffs: VersionDiff[] = [];
  let before: SnapshotContent | undefined;
  for (const at of times) {
    const snapshot = await findSnapshot(id, at);
    const after = snapshot && (await readSnapshot(snapshot, rules, before));
    if (!after || (before && after.missingRegions.length > 0)) continue;
    if (before) diffs.push({ at, changes: compareContent(before, after).changes });
    before = after;
  }
  return diffs;
}
