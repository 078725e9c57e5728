import { Trouble } from '../../shared/trouble.ts';
import type { Agreed } from './last-run.ts';
import type { Flow, FolderJob, Scope } from './scope.ts';
import type { FileState } from './stamps.ts';
import { isWithin, parentOf, type Side, type Tree } from './tree.ts';

export type Trees = Readonly<Record<Side, Tree>>;

/** One file on both sides, now and at the last run. */
export interface Pair {
  /** Its path at the source, and on both sides unless the job renames. */
  readonly path: string;
  readonly flow: Flow;
  readonly local?: FileState;
  readonly remote?: FileState;
  readonly last?: Agreed;
}

export function otherSide(side: Side): Side {
  return side === 'local' ? 'remote' : 'local';
}

/** The side that a one-way flow copies from. */
export function sourceOf(flow: Flow): Side {
  return flow === 'download' ? 'remote' : 'local';
}

export function pairUp(job: FolderJob, scope: Scope, trees: Trees, last: ReadonlyMap<string, Agreed>): Pair[] {
  const source = sourceOf(job.direction);
  const paths =
    job.rename === undefined
      ? new Set([...trees.local.files.keys(), ...trees.remote.files.keys(), ...last.keys()])
      : trees[source].files.keys();
  const renamed = new Map<string, string>();
  const pairs: Pair[] = [];
  for (const path of [...paths].sort()) {
    // Another job over the same folders may have gone deeper than this one does.
    if (path.includes('/') && !scope.enters(parentOf(path))) continue;
    const flow = scope.flowOf(path);
    const target = scope.targetOf(path);
    const [here, there] = source === 'local' ? [path, target] : [target, path];
    if (!flow || isWithin(here, trees.local.blind) || isWithin(there, trees.remote.blind)) continue;
    if (job.rename !== undefined) {
      const rival = renamed.get(target);
      if (rival) throw new Trouble('bad-rename', `Both ${rival} and ${path} would be copied to ${target}.`);
      renamed.set(target, path);
    }
    pairs.push({
      path,
      flow,
      local: trees.local.files.get(here),
      remote: trees.remote.files.get(there),
      last: last.get(path),
    });
  }
  return pairs;
}

/** Whether a side's file is known to hold what both sides last agreed on. */
export function isUnchanged(pair: Pair, side: Side): boolean {
  const { last, [side]: file } = pair;
  if (!file || file.size !== last?.size) return false;
  if (file.hash && last.hash) return file.hash === last.hash;
  return file.stamp !== '' && file.stamp === last[side];
}

/** Whether both sides are known to hold the same. */
export function isSame(pair: Pair): boolean {
  const { local, remote } = pair;
  if (local?.hash && remote?.hash) return local.hash === remote.hash;
  return isUnchanged(pair, 'local') && isUnchanged(pair, 'remote');
}

/** The hash of a side's content, where that is known without reading it. */
export function knownHash(pair: Pair, side: Side): string | undefined {
  return pair[side]?.hash ?? ((isUnchanged(pair, side) && pair.last?.hash) || undefined);
}
