import type { SyncAction, SyncJob } from '../../shared/job/sync-job.ts';
import { isSame, isUnchanged, otherSide, type Pair, sourceOf, type Trees } from './pairs.ts';
import { foldersAbove, isWithin, type Side } from './tree.ts';

/**
 * What becomes of a file. A `stranger` is at the target but was never seen at the source, `exists` may not be
 * overwritten, `spare` is only at a target that keeps such files, and `gone` is on neither side any more.
 */
export type Verdict = SyncAction | 'same' | 'stranger' | 'exists' | 'too-large' | 'spare' | 'gone';

export interface Deletion {
  readonly side: Side;
  readonly pair: Pair;
}

export interface FolderStep {
  readonly side: Side;
  readonly path: string;
}

export interface Plan {
  readonly files: Readonly<Record<Verdict, Pair[]>>;
  /** Those of the verdicts to delete that were approved. */
  readonly deletions: Deletion[];
  readonly newFolders: FolderStep[];
  /** Deepest first. Each goes only if it is empty by then. */
  readonly oldFolders: FolderStep[];
}

type Rules = Pick<SyncJob, 'direction' | 'delete' | 'overwrite' | 'maxBytes'>;

const COPY_FROM = { local: 'upload', remote: 'download' } as const;

export function planFiles(pairs: readonly Pair[], rules: Rules): Plan['files'] {
  const actions = { upload: [], download: [], conflict: [], 'delete-local': [], 'delete-remote': [] };
  const files: Plan['files'] = { ...actions, same: [], stranger: [], exists: [], 'too-large': [], spare: [], gone: [] };
  for (const pair of pairs) files[decide(pair, rules)].push(pair);
  return files;
}

export function isTooLarge({ flow, local, remote }: Pair, { maxBytes = Infinity }: Rules): boolean {
  const counting = flow === 'both' ? [local, remote] : [flow === 'upload' ? (local ?? remote) : (remote ?? local)];
  return counting.some((file) => file && file.size > maxBytes);
}

function decide(pair: Pair, rules: Rules): Verdict {
  if (!pair.local && !pair.remote) return 'gone';
  if (pair.flow === 'both') return isTooLarge(pair, rules) ? 'too-large' : decideBothWays(pair);
  const source = sourceOf(pair.flow);
  const target = otherSide(source);
  if (!pair[source] && !rules.delete && rules.direction !== 'both') return 'spare';
  if (isTooLarge(pair, rules)) return 'too-large';
  if (!pair[source]) return pair.last ? `delete-${target}` : 'stranger';
  const overwrite = rules.direction === 'both' ? 'changed' : rules.overwrite;
  if (!pair[target] || overwrite === 'always') return COPY_FROM[source];
  if (isSame(pair)) return 'same';
  return overwrite === 'never' ? 'exists' : COPY_FROM[source];
}

/** An edit beats a delete. */
function decideBothWays(pair: Pair): Verdict {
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
  readonly held: ReadonlySet<Side>;
}

/** For the folders that only one side has. Those that a copied file lies in need no step of their own. */
export function planFolders(
  trees: Trees,
  files: Plan['files'],
  deletions: readonly Deletion[],
  rules: FolderRules,
): Pick<Plan, 'newFolders' | 'oldFolders'> {
  const newFolders: FolderStep[] = [];
  const oldFolders: FolderStep[] = [];
  for (const side of ['local', 'remote'] as const) {
    const other = otherSide(side);
    const lone = [...trees[side].folders].filter(
      (path) => !trees[other].folders.has(path) && !isWithin(path, trees[other].blind),
    );
    if (lone.length === 0) continue;
    const isSource = rules.direction === 'both' || sourceOf(rules.direction) === side;
    const mayDelete = rules.direction === 'both' || (rules.delete && !isSource);
    const doomed = new Set(deletions.flatMap((deletion) => (deletion.side === side ? deletion.pair.path : [])));
    const emptied = foldersAbove(doomed);
    const occupied = foldersAbove([...trees[side].files.keys()].filter((path) => !doomed.has(path)));
    const filled = foldersAbove(files[COPY_FROM[side]].map(({ path }) => path));
    for (const path of lone.sort()) {
      if (mayDelete && (rules.known.has(path) || emptied.has(path) || (rules.force && !isSource))) {
        if (!occupied.has(path) && !rules.held.has(side)) oldFolders.push({ side, path });
      } else if (isSource && rules.takesFolders && !filled.has(path)) newFolders.push({ side: other, path });
    }
  }
  return { newFolders, oldFolders: oldFolders.reverse() };
}
