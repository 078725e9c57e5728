import { count } from '../../../shared/text/format.ts';
import type { SyncRun } from '../run/sync-run.ts';
import { isWithin, otherSide, type SyncSide, sourceOf } from '../state/tree.ts';
import type { FilePair } from './pairs.ts';
import type { PlannedDeletion, SyncPlan } from './plan.ts';

export const SIDE_NAMES = { local: 'the local folder', remote: 'the server' } as const;
const NAMES_SHOWN = 10;

/** The deletes that may go ahead, and the sides whose folders must stay. It asks the user where it has to. */
export async function approveDeletes(
  run: SyncRun,
  pairs: readonly FilePair[],
  files: SyncPlan['files'],
): Promise<{ deletions: PlannedDeletion[]; protectedSides: Set<SyncSide> }> {
  const { job, report, trees } = run;
  const deletions: PlannedDeletion[] = [];
  const protectedSides = new Set<SyncSide>();
  const confirm = async (question: string, about: readonly FilePair[]): Promise<boolean> => {
    const names = about.slice(0, NAMES_SHOWN).map(({ path }) => `  ${path}\n`);
    if (about.length > NAMES_SHOWN) names.push(`  and ${about.length - NAMES_SHOWN} more\n`);
    return job.force || (!job.dryRun && (await run.context.confirm(`${names.join('')}${question}`)));
  };
  const skipAll = (left: readonly FilePair[], code: string, reason: string): void => {
    for (const { path } of left) report.skip({ item: path, code, reason });
  };

  for (const side of ['local', 'remote'] as const) {
    const isAliased = ({ path }: FilePair): boolean => isWithin(path, trees[side].aliased);
    const unseen = files.unknown.filter(({ direction }) => sourceOf(direction) !== side);
    const gone = files[`delete-${side}`];
    skipAll([...gone, ...unseen].filter(isAliased), 'link', 'Its folder has two names on the server, so it is left.');
    const known = gone.filter((pair) => !isAliased(pair));
    const unknown = unseen.filter((pair) => !isAliased(pair));

    const warning = reasonToAsk(run, pairs, side, known.length);
    const question = `${warning} Delete ${count(known.length, 'file')} from ${SIDE_NAMES[side]} all the same?`;
    const isRefused = warning !== undefined && known.length > 0 && !(await confirm(question, known));
    if (isRefused) {
      const back = job.direction === 'both' ? ' To get the files back, sync one way.' : '';
      const reason = `${warning} So nothing is deleted from ${SIDE_NAMES[side]}.${back}`;
      report.fail({ item: `${count(known.length, 'file')} to delete`, code: 'deletes-refused', reason });
      skipAll(known, 'held', 'It is left until its deletion is agreed to.');
    } else for (const pair of known) deletions.push({ side, pair });
    if (isRefused || (warning && known.length === 0 && !job.force)) protectedSides.add(side);

    if (unknown.length === 0) continue;
    const ask = `${warning ?? ''} No earlier run saw these at the source. Delete them from ${SIDE_NAMES[side]}?`.trim();
    if (job.direction !== 'both' && !isRefused && (await confirm(ask, unknown))) {
      for (const pair of unknown) deletions.push({ side, pair });
      protectedSides.delete(side);
      continue;
    }
    const code = job.direction === 'both' ? 'never-shared' : 'stranger';
    skipAll(unknown, code, 'No earlier run saw it at the source, so it is left.');
    if (job.direction === 'both' || isRefused) continue;
    if (isEmpty(pairs, otherSide(side))) {
      report.fail({ item: 'The source', code: 'deletes-refused', reason: 'It is empty, so nothing is deleted.' });
    } else if (run.lastRun.files.size === 0 && !run.context.isAttended) {
      const reason = `There is no state from an earlier run to tell what you removed from what others added, so nothing was deleted from ${SIDE_NAMES[side]}.`;
      report.fail({ item: `${count(unknown.length, 'file')} left`, code: 'no-state', reason });
    }
  }
  return { deletions, protectedSides };
}

function isEmpty(pairs: readonly FilePair[], side: SyncSide): boolean {
  return !pairs.some((pair) => pair[side]);
}

function reasonToAsk(
  { trees }: SyncRun,
  pairs: readonly FilePair[],
  side: SyncSide,
  deletes: number,
): string | undefined {
  const source = otherSide(side);
  const folder = `The ${source === 'local' ? 'local folder' : 'folder on the server'}`;
  if (!trees[source].exists) return `${folder} is missing.`;
  if (trees.local.failed.length + trees.remote.failed.length > 0) return 'Not every folder could be listed in full.';
  if (isEmpty(pairs, source)) return `${folder} is empty.`;
  const present = pairs.filter((pair) => pair[side]).length;
  return deletes > present / 2 ? `More than half of the files would go (${deletes} of ${present}).` : undefined;
}
