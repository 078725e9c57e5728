import { inParallel } from '../run/parallel.ts';
import type { SyncRun } from '../run/sync-run.ts';
import { heldBack } from '../scope/scope.ts';
import { isPrivateDotfile, secretByContent } from '../scope/secrets.ts';
import { digestOf, hashOfFile, LARGE_BYTES, lengthCheck, newHash } from '../state/content.ts';
import { type FileState, waitForStableStamp } from '../state/file-state.ts';
import { type SyncSide, sourceOf } from '../state/tree.ts';
import { type FilePair, isSame, isUnchanged, knownHash } from './pairs.ts';
import { isTooLarge } from './plan.ts';

/**
 * Hashes the files that sizes and stamps cannot decide, and searches uploads for secrets. It returns the pairs
 * without those that hold a secret or could not be read.
 */
export async function compareContents(run: SyncRun, pairs: readonly FilePair[]): Promise<FilePair[]> {
  const dropped = new Set<FilePair>();
  const undecided = pairs.filter((pair) => !isSame(pair) && !isTooLarge(pair, run.job));
  await inParallel(undecided, run.concurrency, async (pair) => {
    const isDone = await run.attempt(pair.path, async () => {
      const secret = secretIn(run, pair);
      if (secret) {
        run.report.skip(heldBack(pair.path, `It looks like ${secret}`));
        dropped.add(pair);
      } else if (pair.direction === 'both' || run.job.overwrite !== 'never') await hashWhereNeeded(run, pair);
    });
    if (isDone) return;
    dropped.add(pair);
    if (pair.local && pair.direction !== 'download') run.unsent.add(pair.path);
  });
  return pairs.filter((pair) => !dropped.has(pair));
}

function secretIn(run: SyncRun, { path, direction, local }: FilePair): string | undefined {
  if (!local || direction === 'download' || run.scope.isNamed(path)) return undefined;
  return secretByContent(run.pathOn('local', path), local.size, { isDotfile: isPrivateDotfile(path) });
}

async function hashWhereNeeded(run: SyncRun, pair: FilePair): Promise<void> {
  const { direction, local, remote, last } = pair;
  if (direction !== 'both' && !pair[sourceOf(direction)]) return;
  const mayBeEqual = local !== undefined && local.size === remote?.size;
  // A large file that has most likely changed is not fetched twice, to compare it and to copy it.
  if (
    mayBeEqual &&
    local.size > LARGE_BYTES &&
    direction === 'download' &&
    last?.remote &&
    !isUnchanged(pair, 'remote')
  )
    return;
  for (const side of ['local', 'remote'] as const) {
    const file = pair[side];
    const mayBeUnchanged = direction === 'both' && last?.hash && last.size === file?.size;
    if (file && (mayBeEqual || mayBeUnchanged))
      file.hash = knownHash(pair, side) ?? (await hashOn(side, run, pair, file));
  }
}

async function hashOn(side: SyncSide, run: SyncRun, { path }: FilePair, state: FileState): Promise<string> {
  const file = run.pathOn(side, path);
  if (side === 'local') return hashOfFile(file, state.size, run.signal);
  run.report.progress(path);
  await waitForStableStamp(state);
  return run.remote.retrying(async () => {
    const hash = newHash();
    const check = lengthCheck(state.size);
    const receive = (chunk: Buffer): void => {
      check(chunk);
      hash.update(chunk);
    };
    await run.remote.download(file, receive, { bytes: state.size });
    return digestOf(hash);
  });
}
