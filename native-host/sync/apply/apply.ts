import { rmSync } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { caseFoldedName } from '../../files/paths.ts';
import { succeeds } from '../../files/system-error.ts';
import { SIDE_NAMES } from '../plan/approve-deletes.ts';
import type { FilePair } from '../plan/pairs.ts';
import type { FolderStep, PlannedDeletion, SyncPlan } from '../plan/plan.ts';
import { inParallel } from '../run/parallel.ts';
import type { SyncRun } from '../run/sync-run.ts';
import { isTemporaryOf } from '../state/temporary-name.ts';
import { byDepth, foldersAbove, type SyncSide } from '../state/tree.ts';
import { keepBoth } from './conflict.ts';
import { download } from './download.ts';
import { assertLocalUnchanged, assertRemoteUnchanged, saveToTrash } from './safeguard.ts';
import { upload } from './upload.ts';

interface CopyStep {
  readonly path: string;
  readonly to: SyncSide;
  readonly size: number;
  readonly isFolder?: boolean;
  make(): Promise<void>;
}

/** Copies first and deletes last. A copy waits for the deletes only if something to be deleted has its name. */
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
  // The largest go first, so that the run does not end with one long transfer on one connection.
  const copies = copiesOf(run, plan).sort((a, b) => b.size - a.size);
  const waiting = new Set(copies.filter(mustWait));
  report.total = copies.length + deletions.length;

  const step = async (path: string, work: () => Promise<void>): Promise<void> => {
    report.progress(path);
    await run.attempt(path, work);
    report.done++;
    report.progress();
  };
  const copyAll = (some: CopyStep[]): Promise<void> =>
    inParallel(some, run.concurrency, ({ path, make }) => step(path, make));
  await copyAll(copies.filter((copy) => !waiting.has(copy)));
  await inParallel(deletions, run.concurrency, (deletion) => step(deletion.pair.path, () => remove(run, deletion)));
  await removeTemporaryFiles(run);
  await removeFolders(run, plan.oldFolders);
  const clashes = new Set([...waiting].flatMap((copy) => typeClashOf(copy) ?? []));
  const reason = 'It is a file on one side and a folder on the other. Rename or remove one of them.';
  for (const item of clashes) report.fail({ item, code: 'in-the-way', reason });
  const freed = [...waiting].filter((copy) => !typeClashOf(copy));
  report.done += waiting.size - freed.length;
  await copyAll(freed);
}

function copiesOf(run: SyncRun, { files, newFolders }: SyncPlan): CopyStep[] {
  const fetching = (pairs: readonly FilePair[], make: typeof download): CopyStep[] =>
    pairs.flatMap((pair) => {
      const { path, remote } = pair;
      return remote ? { path, to: 'local', size: remote.size, make: () => make(run, pair, remote) } : [];
    });
  return [
    ...files.upload.map(
      (pair): CopyStep => ({
        path: pair.path,
        to: 'remote',
        size: pair.local?.size ?? 0,
        make: () => upload(run, pair),
      }),
    ),
    ...fetching(files.download, download),
    ...fetching(files.conflict, keepBoth),
    ...newFolders.map(({ side, path }) => ({
      path,
      to: side,
      size: 0,
      isFolder: true,
      make: () => run.makeFolder(side, path),
    })),
  ];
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
