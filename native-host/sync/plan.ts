import type { SyncAction, SyncJob } from '../../shared/job/sync-job.ts';
import { isSame, isUnchanged, otherSide, type Pair, sourceOf, type Trees } from './pairs.ts';
import { isWithin, parentOf, type Side } from './tree.ts';

/**
 * What becomes of a file. A `stranger` is at the target but was never seen at the source, `exists` may not be
 * overwritten, `spare` is only at a target that keeps such files, and `gone` is on neither side any more.
 */
export type Verdict = SyncAction | 'same' | 'stranger' | 'exists' | 'too-large' | 'spare' | 'gone';

export interface FolderStep {
  readonly side: Side;
  readonly path: string;
}

export interface Plan {
  readonly files: Readonly<Record<Verdict, Pair[]>>;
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

/** For folders that only one side has. `known` holds those that an earlier run saw on both. */
export function planFolders(
  trees: Trees,
  known: ReadonlySet<string>,
  files: Plan['files'],
  rules: Rules & { readonly takesFolders: boolean; readonly force: boolean },
): Omit<Plan, 'files'> {
  const newFolders: FolderStep[] = [];
  const oldFolders: FolderStep[] = [];
  const filled = new Set<string>();
  for (const { path } of [...files.upload, ...files.download]) {
    for (let folder = parentOf(path); folder && !filled.has(folder); folder = parentOf(folder)) filled.add(folder);
  }
  for (const side of ['local', 'remote'] as const) {
    const other = otherSide(side);
    const isSource = rules.direction === 'both' || sourceOf(rules.direction) === side;
    const mayDelete = rules.direction === 'both' || (rules.delete && !isSource);
    for (const path of [...trees[side].folders].sort()) {
      if (trees[other].folders.has(path) || isWithin(path, trees[other].blind) || filled.has(path)) continue;
      if (mayDelete && (known.has(path) || (rules.force && !isSource))) oldFolders.push({ side, path });
      else if (isSource && rules.takesFolders) newFolders.push({ side: other, path });
    }
  }
  return { newFolders, oldFolders: oldFolders.reverse() };
}
