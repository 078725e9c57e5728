import { lstatSync } from 'node:fs';
import type { Fate } from '../files/trash.ts';
import { fetchInto, isAsScanned } from './fetch.ts';
import { isSame, knownHash, type Pair } from './pairs.ts';
import { changedMeanwhile, type Run } from './run.ts';
import { type FileState, localState, type Side } from './tree.ts';

/** Puts a side's file in the trash, unless it is known to live on elsewhere. */
export async function keepCopy(run: Run, side: Side, pair: Pair, fate: Fate): Promise<void> {
  const state = pair[side];
  if (!state || !run.job.trash || isSame(pair)) return;
  if (fate === 'deleted' && run.safe.has(knownHash(pair, side) ?? '')) return;
  if (side === 'local') await run.trash.local.keep(run.nameOn('local', pair.path), fate);
  else {
    await run.trash.remote.receive(run.nameOn('local', pair.path), fate, (place) =>
      fetchInto(run, run.pathOn('remote', pair.path), state, place, { durable: true }),
    );
  }
  run.report.trashed++;
}

/** Throws unless the local file, or the lack of one, is still as the scan found it. */
export function checkLocal(file: string, scanned: FileState | undefined): void {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  const now = stats && localState(stats);
  // Not by the stamp, which the trash's second name for the file has just changed.
  if (now?.size !== scanned?.size || now?.time !== scanned?.time) throw changedMeanwhile('local');
}

export async function checkRemote(run: Run, file: string, scanned: FileState | undefined): Promise<void> {
  const now = await run.remote.stat(file, { expected: scanned !== undefined });
  if (!isAsScanned(now, scanned)) throw changedMeanwhile('remote');
}
