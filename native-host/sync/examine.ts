import { digestOf, hashOfFile, LARGE_BYTES, newHash } from './content.ts';
import { isPrivateDotfile } from './dotfiles.ts';
import { lengthCheck } from './fetch.ts';
import { isSame, isUnchanged, knownHash, type Pair, sourceOf } from './pairs.ts';
import { inParallel } from './parallel.ts';
import { isTooLarge } from './plan.ts';
import type { Run } from './run.ts';
import { heldBack } from './scope.ts';
import { secretByContent } from './secrets.ts';
import { type FileState, letSettle } from './stamps.ts';
import type { Side } from './tree.ts';

/**
 * Reads the files about which sizes and stamps leave a doubt, so that the plan need not guess. It gives the pairs
 * that may go on: not those that hold a secret or could not be read.
 */
export async function examine(run: Run, pairs: readonly Pair[]): Promise<Pair[]> {
  const dropped = new Set<Pair>();
  const doubtful = pairs.filter((pair) => !isSame(pair) && !isTooLarge(pair, run.job));
  await inParallel(doubtful, run.width, async (pair) => {
    const isDone = await run.attempt(pair.path, async () => {
      const secret = secretIn(run, pair);
      if (secret) {
        run.report.skip(heldBack(pair.path, `It looks like ${secret}`));
        dropped.add(pair);
      } else if (pair.flow === 'both' || run.job.overwrite !== 'never') await settleDoubts(run, pair);
    });
    if (!isDone) dropped.add(pair);
  });
  return pairs.filter((pair) => !dropped.has(pair));
}

function secretIn(run: Run, { path, flow, local }: Pair): string | undefined {
  if (!local || flow === 'download' || run.scope.isNamed(path)) return undefined;
  return secretByContent(run.pathOn('local', path), local.size, { isDotfile: isPrivateDotfile(path) });
}

async function settleDoubts(run: Run, pair: Pair): Promise<void> {
  const { flow, local, remote, last } = pair;
  if (flow !== 'both' && !pair[sourceOf(flow)]) return;
  const mayBeEqual = local !== undefined && local.size === remote?.size;
  // A large file that has most likely changed is not fetched twice, to compare it and to copy it.
  if (mayBeEqual && local.size > LARGE_BYTES && flow === 'download' && last?.remote && !isUnchanged(pair, 'remote'))
    return;
  for (const side of ['local', 'remote'] as const) {
    const file = pair[side];
    const mayBeUnchanged = flow === 'both' && last?.hash && last.size === file?.size;
    if (file && (mayBeEqual || mayBeUnchanged))
      file.hash = knownHash(pair, side) ?? (await hashOn(side, run, pair, file));
  }
}

async function hashOn(side: Side, run: Run, { path }: Pair, state: FileState): Promise<string> {
  const file = run.pathOn(side, path);
  if (side === 'local') return hashOfFile(file, state.size, run.signal);
  run.report.working(path);
  await letSettle(state);
  return run.remote.pool.retrying(async () => {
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
