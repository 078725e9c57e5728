import { chmodSync, rmSync, statSync } from 'node:fs';
import { renameFile } from '../files/rename.ts';
import { fetchInto } from './fetch.ts';
import type { Pair } from './pairs.ts';
import type { Run } from './run.ts';
import { checkLocal, keepCopy } from './safeguard.ts';
import { privateMode } from './secrets.ts';
import { type FileState, letSettle, localState, trustedStamp } from './stamps.ts';
import { parentOf } from './tree.ts';

/** Fetches under a temporary name, checks, keeps the old version and renames. */
export async function download(run: Run, pair: Pair, remote: FileState): Promise<void> {
  const { path } = pair;
  await letSettle(remote);
  const { local, hash } = await fetchAs(run, pair, remote);
  const stamp = local.size === remote.size ? trustedStamp(remote) : '';
  run.lastRun.agree(path, { size: local.size, hash, local: hash ? trustedStamp(local) : local.stamp, remote: stamp });
  if (hash) run.safe.add(hash);
}

/** Makes the remote file at `from` the local file of `pair`. */
export async function fetchAs(
  run: Run,
  pair: Pair,
  remote: FileState,
  from: string = pair.path,
): Promise<{ local: FileState; hash: string }> {
  const { path, local: old } = pair;
  const target = run.pathOn('local', path);
  await run.makeFolder('local', parentOf(path));
  const temporary = run.temporary('local', path, remote);
  const { hash } = await fetchInto(run, run.pathOn('remote', from), remote, temporary.path, {
    isBegun: temporary.isBegun,
    durable: old !== undefined,
    mode: old?.mode === undefined ? privateMode(path, remote.mode) : old.mode | 0o600,
    onBytes: (bytes) => run.report.moved(bytes),
  });
  try {
    if (old?.mode !== undefined) chmodSync(temporary.path, old.mode);
    checkLocal(target, old);
    if (old) {
      await keepCopy(run, 'local', pair, 'replaced');
      checkLocal(target, old);
    }
    renameFile(temporary.path, target);
  } catch (error) {
    rmSync(temporary.path, { force: true });
    throw error;
  }
  run.report.counts.downloaded++;
  run.report.log('info', `Downloaded ${path}`);
  return { local: localState(statSync(target)), hash };
}
