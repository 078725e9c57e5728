import type { SyncAction, SyncJob } from '../../../shared/job/sync-job.ts';
import { type FileTrees, foldersAbove, isWithin, otherSide, type SyncSide, sourceOf } from '../state/tree.ts';
import { type FilePair, isSame, isUnchanged } from './pairs.ts';

/**
 * What becomes of a file. Besides the actions:
 * - `unknown`: it is only at the target, and no earlier run saw it at the source.
 * - `extra`: it is only at the target, and the job does not delete.
 * - `exists`: it differs, but the job does not overwrite.
 * - `gone`: it is on neither side any more.
 */
type FileOutcome = SyncAction | 'same' | 'unknown' | 'exists' | 'too-large' | 'extra' | 'gone';

export interface PlannedDeletion {
  readonly side: SyncSide;
  readonly pair: FilePair;
}

export interface FolderStep {
  readonly side: SyncSide;
  readonly path: string;
}

export interface SyncPlan {
  readonly files: Readonly<Record<FileOutcome, FilePair[]>>;
  /** The deletes that were approved. */
  readonly deletions: PlannedDeletion[];
  readonly newFolders: FolderStep[];
  /** Deepest first. Each goes only if it is empty by then. */
  readonly oldFolders: FolderStep[];
}

type PlanRules = Pick<SyncJob, 'direction' | 'delete' | 'overwrite' | 'maxBytes'>;

const COPY_FROM = { local: 'upload', remote: 'download' } as const;

export function planFiles(pairs: readonly FilePair[], rules: PlanRules): SyncPlan['files'] {
  const actions = { upload: [], download: [], conflict: [], 'delete-local': [], 'delete-remote': [] };
  const files: SyncPlan['files'] = {
    ...actions,
    same: [],
    unknown: [],
    exists: [],
    'too-large': [],
    extra: [],
    gone: [],
  };
  for (const pair of pairs) files[decide(pair, rules)].push(pair);
  return files;
}

export function isTooLarge({ direction, local, remote }: FilePair, { maxBytes = Infinity }: PlanRules): boolean {
  const counting =
    direction === 'both' ? [local, remote] : [direction === 'upload' ? (local ?? remote) : (remote ?? local)];
  return counting.some((file) => file && file.size > maxBytes);
}

function decide(pair: FilePair, rules: PlanRules): FileOutcome {
  if (!pair.local && !pair.remote) return 'gone';
  if (pair.direction === 'both') return isTooLarge(pair, rules) ? 'too-large' : decideBothWays(pair);
  const source = sourceOf(pair.direction);
  const target = otherSide(source);
  if (!pair[source] && !rules.delete && rules.direction !== 'both') return 'extra';
  if (isTooLarge(pair, rules)) return 'too-large';
  if (!pair[source]) return pair.last ? `delete-${target}` : 'unknown';
  const overwrite = rules.direction === 'both' ? 'changed' : rules.overwrite;
  if (!pair[target] || overwrite === 'always') return COPY_FROM[source];
  if (isSame(pair)) return 'same';
  return overwrite === 'never' ? 'exists' : COPY_FROM[source];
}

/** When one side edited a file and the other deleted it, the edit wins. */
function decideBothWays(pair: FilePair): FileOutcome {
  if (!pair.remote) return isUnchanged(pair, 'local') ? 'delete-local' : 'upload';
  if (!pair.local) return isUnchanged(pair, 'remote') ? 'delete-remote' : 'download';
  if (isSame(pair)) return 'same';
  if (isUnchanged(pair, 'remote')) return 'upload';
  return isUnchanged(pair, 'local') ? 'download' : 'conflict';
}

interface FolderRules extends Pick<SyncJob, 'direction' | 'delete' | 'force'> {
  /** The folders that an earlier run saw on both sides. */
  readonly known: ReadonlySet<string>;
  /** Whether an empty folder is copied. */
  readonly takesFolders: boolean;
  /** The sides from which nothing may be removed. */
  readonly protectedSides: ReadonlySet<SyncSide>;
}

/** For the folders that only one side has. Those that a copied file lies in need no step of their own. */
export function planFolders(
  trees: FileTrees,
  files: SyncPlan['files'],
  deletions: readonly PlannedDeletion[],
  rules: FolderRules,
): Pick<SyncPlan, 'newFolders' | 'oldFolders'> {
  const newFolders: FolderStep[] = [];
  const oldFolders: FolderStep[] = [];
  for (const side of ['local', 'remote'] as const) {
    const other = otherSide(side);
    const oneSided = [...trees[side].folders].filter(
      (path) => !trees[other].folders.has(path) && !isWithin(path, trees[other].unscanned),
    );
    if (oneSided.length === 0) continue;
    const isSource = rules.direction === 'both' || sourceOf(rules.direction) === side;
    const mayDelete = rules.direction === 'both' || (rules.delete && !isSource);
    const toDelete = new Set(deletions.flatMap((deletion) => (deletion.side === side ? deletion.pair.path : [])));
    const emptied = foldersAbove(toDelete);
    const occupied = foldersAbove([...trees[side].files.keys()].filter((path) => !toDelete.has(path)));
    const filled = foldersAbove(files[COPY_FROM[side]].map(({ path }) => path));
    for (const path of oneSided.sort()) {
      if (mayDelete && (rules.known.has(path) || emptied.has(path) || (rules.force && !isSource))) {
        if (!occupied.has(path) && !rules.protectedSides.has(side)) oldFolders.push({ side, path });
      } else if (isSource && rules.takesFolders && !filled.has(path)) newFolders.push({ side: other, path });
    }
  }
  return { newFolders, oldFolders: oldFolders.reverse() };
}
