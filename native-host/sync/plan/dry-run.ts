import type { SyncStep } from '../../../shared/job/sync-job.ts';
import type { SyncRun } from '../run/sync-run.ts';
import { otherSide } from '../state/tree.ts';
import { differenceOf } from './difference.ts';
import type { SyncPlan } from './plan.ts';

/** The plan as a list for the user. It sets the counts to what a real run would give. */
export async function dryRunSteps(
  run: SyncRun,
  { files, deletions, newFolders, oldFolders }: SyncPlan,
): Promise<SyncStep[]> {
  const { counts } = run.report;
  const steps: SyncStep[] = [];
  for (const action of ['upload', 'download', 'conflict'] as const) {
    const from = action === 'upload' ? 'local' : 'remote';
    for (const pair of files[action]) {
      const { path } = pair;
      const to = action === 'download' ? 'local' : 'remote';
      const difference = path === run.job.differenceOf ? await differenceOf(run, pair, to) : undefined;
      steps.push({ action, path, bytes: pair[from]?.size ?? 0, replaces: pair[otherSide(from)] && true, difference });
    }
  }
  counts.bytes = steps.reduce((sum, step) => sum + step.bytes, 0);
  counts.uploaded = files.upload.length + 2 * files.conflict.length;
  counts.downloaded = files.download.length + files.conflict.length;
  counts.deleted = deletions.length;
  for (const { side, path } of newFolders)
    steps.push({ action: side === 'local' ? 'download' : 'upload', path: `${path}/`, bytes: 0 });
  for (const { side, pair } of deletions)
    steps.push({ action: `delete-${side}`, path: pair.path, bytes: pair[side]?.size ?? 0 });
  for (const { side, path } of oldFolders) steps.push({ action: `delete-${side}`, path: `${path}/`, bytes: 0 });
  return steps;
}
