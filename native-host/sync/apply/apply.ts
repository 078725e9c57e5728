import { rmSync } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { caseFoldedName } from '../../files/paths.ts';
import { succeeds } from '../../files/system-error.ts';
import { SIDE_NAMES } from '../plan/approve-deletes.ts';
import type { FolderStep, PlannedDeletion, SyncPlan } from '../plan/plan.ts';
import { inParallel } from '../run/parallel.ts';
import type { SyncRun } from '../run/sync-run.ts';
import { isTemporaryOf } from '../state/temporary-name.ts';
import { byDepth, foldersAbove, isWithin, type SyncSide } from '../state/tree.ts';
import { CopyQueue, type CopyStep, copiesOf, reportWaiting } from './copy-queue.ts';
import { assertLocalUnchanged, assertRemoteUnchanged, saveToTrash } from './safeguard.ts';

/**
 * Copies first and deletes last, and deletes nothing on a side that a copy failed to reach. Only what has the name
 * that a copy needs is deleted earlier.
 */
export async function applyPlan(run: SyncRun, plan: SyncPlan): Promise<void> {
  const { deletions } = plan;
  const { report, trees } = run;
  const toDelete = new Set(deletions.map(({ side, pair }) => `${side} ${caseFoldedName(pair.path)}`));
  /** The name that is a file on one side and a folder on the other. */
  const typeClashOf = ({ path, to, isFolder }: CopyStep): string | undefined => {
    const name = run.nameOn(to, path);
    const { files, folders } = trees[to];
    if ((isFolder ? files : folders).has(name)) return name;
    return [...foldersAbove([name])].find((folder) => files.has(folder));
  };
  const mustWait = (copy: CopyStep): boolean =>
    Boolean(typeClashOf(copy)) || toDelete.has(`${copy.to} ${caseFoldedName(copy.path)}`);
  const copies = copiesOf(run, plan);
  const waiting = new Set(copies.filter(mustWait));
  const neededNames = { local: new Set<string>(), remote: new Set<string>() };
  for (const copy of waiting) neededNames[copy.to].add(caseFoldedName(typeClashOf(copy) ?? copy.path));
  const isInTheWay = (side: SyncSide, path: string): boolean => isWithin(caseFoldedName(path), neededNames[side]);
  report.total = copies.length + deletions.length;

  const queue = new CopyQueue(run, copies);
  const deleteAll = async (inTheWay: boolean): Promise<void> => {
    const files = deletions.filter(({ side, pair }) => isInTheWay(side, pair.path) === inTheWay);
    await inParallel(files, run.concurrency, async (deletion) => {
      const { path } = deletion.pair;
      const awaited = queue.missing[deletion.side];
      report.progress(path);
      if (awaited === undefined) await run.attempt(path, () => remove(run, deletion));
      else reportWaiting(run, path, awaited);
      report.done++;
      report.progress();
    });
    const folders = plan.oldFolders.filter(({ side, path }) => isInTheWay(side, path) === inTheWay);
    await removeFolders(
      run,
      folders.filter(({ side }) => queue.missing[side] === undefined),
    );
  };

  await queue.start(copies.filter((copy) => !waiting.has(copy)));
  await removeTemporaryFiles(run);
  await deleteAll(true);
  const missingEarlier = { ...queue.missing };
  const clashes = new Set<string>();
  for (const copy of waiting) {
    const [awaited, clash] = [missingEarlier[copy.to], typeClashOf(copy)];
    if (awaited === undefined && !clash) continue;
    if (awaited === undefined && clash) clashes.add(clash);
    queue.giveUp(copy, awaited);
    waiting.delete(copy);
  }
  const reason = 'It is a file on one side and a folder on the other. Rename or remove one of them.';
  for (const item of clashes) report.fail({ item, code: 'in-the-way', reason });
  await queue.start([...waiting]);
  await queue.discardRest();
  await deleteAll(false);
}

async function remove(run: SyncRun, { side, pair }: PlannedDeletion): Promise<void> {
  const file = run.fullPath(side, pair.path);
  await saveToTrash(run, side, pair, 'deleted');
  if (side === 'local') {
    assertLocalUnchanged(file, pair.local);
    rmSync(file);
  } else {
    await assertRemoteUnchanged(run, file, pair.remote);
    await run.remote.remove(file);
  }
  run.trees[side].files.delete(pair.path);
  run.lastRun.forget(pair.path);
  run.report.counts.deleted++;
  run.report.log('info', `Deleted ${pair.path} from ${SIDE_NAMES[side]}`);
}

async function removeTemporaryFiles(run: SyncRun): Promise<void> {
  for (const side of ['local', 'remote'] as const) {
    const own = [...run.trees[side].temporaryFiles].filter((path) => isTemporaryOf(path, run.lastRun.key));
    await inParallel(own, run.concurrency, (path) => {
      const file = run.fullPath(side, path);
      return run.attempt(path, () => (side === 'local' ? rm(file, { force: true }) : run.remote.remove(file)));
    });
  }
}

async function removeFolders(run: SyncRun, folders: readonly FolderStep[]): Promise<void> {
  for (const level of byDepth(folders, ({ path }) => path).reverse()) {
    await inParallel(level, run.concurrency, async ({ side, path }) => {
      const folder = run.fullPath(side, path);
      const isGone = await (side === 'remote' ? run.remote.removeFolder(folder) : succeeds(rmdir(folder)));
      if (isGone) run.trees[side].folders.delete(path);
    });
  }
}
