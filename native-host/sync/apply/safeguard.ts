import { lstatSync } from 'node:fs';
import { Trouble } from '../../../shared/trouble.ts';
import type { TrashReason } from '../../files/trash.ts';
import { type FilePair, isSame, knownHash } from '../plan/pairs.ts';
import type { SyncRun } from '../run/sync-run.ts';
import { type FileState, isAsScanned, localState } from '../state/file-state.ts';
import { problemOf, type SyncSide } from '../state/tree.ts';
import { fetchInto } from './fetch.ts';

/** Puts a side's file in the trash, unless the same content is known to stay in the synced folders. */
export async function saveToTrash(run: SyncRun, side: SyncSide, pair: FilePair, action: TrashReason): Promise<void> {
  const state = pair[side];
  if (!state || !run.job.trash || isSame(pair)) return;
  if (action === 'deleted' && run.syncedHashes.has(knownHash(pair, side) ?? '')) return;
  const path = run.nameOn('local', pair.path);
  const fetch = (place: string): Promise<unknown> =>
    fetchInto(run, run.pathOn('remote', pair.path), state, place, { durable: true });
  try {
    await (side === 'local' ? run.trash.local.keep(path, action) : run.trash.remote.receive(path, action, fetch));
  } catch (error) {
    const { code, reason } = problemOf(path, error);
    const message = `It was not ${action}, because no copy could be put in the trash. ${reason}`;
    throw new Trouble(code === 'refused' ? 'not-kept' : code, message);
  }
  run.report.trashed++;
}

/** Throws unless the local file, or the lack of one, is still as the scan found it. */
export function assertLocalUnchanged(file: string, scanned: FileState | undefined): void {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  const now = stats && localState(stats);
  // The stamp cannot be compared, because the trash's hard link has just changed the file's ctime.
  if (now?.size !== scanned?.size || now?.time !== scanned?.time) throw changedDuringSync('local', scanned);
}

export async function assertRemoteUnchanged(run: SyncRun, file: string, scanned: FileState | undefined): Promise<void> {
  const now = await run.remote.stat(file, { expected: scanned !== undefined });
  if (!isAsScanned(now, scanned)) throw changedDuringSync('remote', scanned);
}

export function changedDuringSync(side: SyncSide, scanned: FileState | undefined): Trouble {
  const where = side === 'local' ? 'here' : 'on the server';
  const cause = scanned
    ? `It changed ${where} during the sync, so it was left as it is. Run it again.`
    : `Its name is taken ${where}, by a file that came during the sync or is spelled in another letter case.`;
  return new Trouble('changed', cause);
}
