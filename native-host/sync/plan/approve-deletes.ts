import { count } from '../../../shared/text/format.ts';
import type { SyncRun } from '../run/sync-run.ts';
import { isWithin, otherSide, type SyncSide, sourceOf } from '../state/tree.ts';
import type { FilePair } from './pairs.ts';
import type { PlannedDeletion, SyncPlan } from './plan.ts';

export const PLACES = { local: 'the local folder', remote: 'the server' } as const;
const NAMES_SHOWN = 10;

/** The deletes that may go ahead, and the sides whose folders must stay. It asks the user where it has to. */
export async function approveDeletes(
  run: SyncRun,
  pairs: readonly FilePair[],
  files: SyncPlan['files'],
): Promise<{ deletions: PlannedDeletion[]; held: Set<SyncSide> }> {
  const { job, report, trees } = run;
  const deletions: PlannedDeletion[] = [];
  const held = new Set<SyncSide>();
  const agreed = async (question: string, about: readonly FilePair[]): Promise<boolean> => {
    const names = about.slice(0, NAMES_SHOWN).map(({ path }) => `  ${path}\n`);
    if (about.length > NAMES_SHOWN) names.push(`  and ${about.length - NAMES_SHOWN} more\n`);
    return job.force || (!job.dryRun && (await run.context.confirm(`${names.join('')}${question}`)));
  };
  const leave = (left: readonly FilePair[], code: string, reason: string): void => {
    for (const { path } of left) report.skip({ item: path, code, reason });
  };

  for (const side of ['local', 'remote'] as const) {
    const isAliased = ({ path }: FilePair): boolean => isWithin(path, trees[side].aliased);
    const unseen = files.stranger.filter(({ direction }) => sourceOf(direction) !== side);
    const gone = files[`delete-${side}`];
    leave([...gone, ...unseen].filter(isAliased), 'link', 'Its folder has two names on the server, so it is left.');
    const known = gone.filter((pair) => !isAliased(pair));
    const strangers = unseen.filter((pair) => !isAliased(pair));

    const objection = objectionTo(run, pairs, side, known.length);
    const question = `${objection} Delete ${count(known.length, 'file')} from ${PLACES[side]} all the same?`;
    const isRefused = objection !== undefined && known.length > 0 && !(await agreed(question, known));
    if (isRefused) {
      const back = job.direction === 'both' ? ' To get the files back, sync one way.' : '';
      const reason = `${objection} So nothing is deleted from ${PLACES[side]}.${back}`;
      report.fail({ item: `${count(known.length, 'file')} to delete`, code: 'deletes-refused', reason });
      leave(known, 'held', 'It is left until its deletion is agreed to.');
    } else for (const pair of known) deletions.push({ side, pair });
    if (isRefused || (objection && known.length === 0 && !job.force)) held.add(side);

    if (strangers.length === 0) continue;
    const ask = `${objection ?? ''} No earlier run saw these at the source. Delete them from ${PLACES[side]}?`.trim();
    if (job.direction !== 'both' && !isRefused && (await agreed(ask, strangers))) {
      for (const pair of strangers) deletions.push({ side, pair });
      held.delete(side);
      continue;
    }
    const code = job.direction === 'both' ? 'never-shared' : 'stranger';
    leave(strangers, code, 'No earlier run saw it at the source, so it is left.');
    if (job.direction !== 'both' && !isRefused && isEmpty(pairs, otherSide(side))) {
      report.fail({ item: 'The source', code: 'deletes-refused', reason: 'It is empty, so nothing is deleted.' });
    }
  }
  return { deletions, held };
}

function isEmpty(pairs: readonly FilePair[], side: SyncSide): boolean {
  return !pairs.some((pair) => pair[side]);
}

function objectionTo(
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
