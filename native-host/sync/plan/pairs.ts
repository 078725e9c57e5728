import { Trouble } from '../../../shared/trouble.ts';
import type { FolderJob, SyncScope } from '../scope/scope.ts';
import type { FileState } from '../state/file-state.ts';
import type { SyncedFile } from '../state/sync-state.ts';
import { type FileTrees, isWithin, parentOf, type SyncDirection, type SyncSide, sourceOf } from '../state/tree.ts';

/** One file on both sides, now and at the last run. */
export interface FilePair {
  /** Its path at the source, and on both sides unless the job renames. */
  readonly path: string;
  readonly direction: SyncDirection;
  readonly local?: FileState;
  readonly remote?: FileState;
  readonly last?: SyncedFile;
}

export function pairFiles(
  job: FolderJob,
  scope: SyncScope,
  trees: FileTrees,
  last: ReadonlyMap<string, SyncedFile>,
): FilePair[] {
  const source = sourceOf(job.direction);
  const paths =
    job.rename === undefined
      ? new Set([...trees.local.files.keys(), ...trees.remote.files.keys(), ...last.keys()])
      : trees[source].files.keys();
  const renamed = new Map<string, string>();
  const pairs: FilePair[] = [];
  for (const path of [...paths].sort()) {
    // Another job over the same folders may have gone deeper than this one does.
    if (path.includes('/') && !scope.enters(parentOf(path))) continue;
    const direction = scope.directionOf(path);
    const target = scope.targetOf(path);
    const [localPath, remotePath] = source === 'local' ? [path, target] : [target, path];
    if (!direction || isWithin(localPath, trees.local.unscanned) || isWithin(remotePath, trees.remote.unscanned))
      continue;
    if (job.rename !== undefined) {
      const other = renamed.get(target);
      if (other) throw new Trouble('bad-rename', `Both ${other} and ${path} would be copied to ${target}.`);
      renamed.set(target, path);
    }
    pairs.push({
      path,
      direction,
      local: trees.local.files.get(localPath),
      remote: trees.remote.files.get(remotePath),
      last: last.get(path),
    });
  }
  return pairs;
}

/** Whether a side's file is known to be as it was when it was last synced. */
export function isUnchanged(pair: FilePair, side: SyncSide): boolean {
  const { last, [side]: file } = pair;
  if (!file || file.size !== last?.size) return false;
  if (file.hash && last.hash) return file.hash === last.hash;
  return file.stamp !== '' && file.stamp === last[side];
}

/** Whether both sides are known to hold the same. */
export function isSame(pair: FilePair): boolean {
  const { local, remote } = pair;
  if (local?.hash && remote?.hash) return local.hash === remote.hash;
  return isUnchanged(pair, 'local') && isUnchanged(pair, 'remote');
}

/** The hash of a side's content, where that is known without reading it. */
export function knownHash(pair: FilePair, side: SyncSide): string | undefined {
  return pair[side]?.hash ?? ((isUnchanged(pair, side) && pair.last?.hash) || undefined);
}
