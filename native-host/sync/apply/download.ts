import { chmodSync, rmSync, statSync } from 'node:fs';
import { renameFile } from '../../files/rename.ts';
import type { FilePair } from '../plan/pairs.ts';
import type { SyncRun } from '../run/sync-run.ts';
import { privateMode } from '../scope/secrets.ts';
import { type FileState, localState, trustedStamp, waitForStableStamp } from '../state/file-state.ts';
import { parentOf } from '../state/tree.ts';
import { fetchInto } from './fetch.ts';
import { assertLocalUnchanged, saveToTrash } from './safeguard.ts';

/** Fetches under a temporary name, checks, keeps the old version and renames. */
export async function download(run: SyncRun, pair: FilePair, remote: FileState): Promise<void> {
  await waitForStableStamp(remote);
  const { local, hash } = await fetchAs(run, pair, remote);
  run.recordCopy(pair.path, local, hash, local.size === remote.size ? trustedStamp(remote) : '');
}

/** Makes the remote file at `from` the local file of `pair`. */
export async function fetchAs(
  run: SyncRun,
  pair: FilePair,
  remote: FileState,
  from: string = pair.path,
): Promise<{ local: FileState; hash: string }> {
  const { path, local: old } = pair;
  const target = run.pathOn('local', path);
  await run.makeFolder('local', parentOf(path));
  const temporary = run.temporary('local', path, remote);
  const newMode = run.remote.keepsModes && remote.mode ? remote.mode | 0o600 : privateMode(path, remote.mode);
  const { hash } = await fetchInto(run, run.pathOn('remote', from), remote, temporary.path, {
    isPartial: temporary.isPartial,
    durable: old !== undefined,
    mode: old?.mode === undefined ? newMode : old.mode | 0o600,
    onBytes: (bytes) => run.report.addBytes(bytes),
  });
  try {
    if (old?.mode !== undefined) chmodSync(temporary.path, old.mode);
    assertLocalUnchanged(target, old);
    if (old) {
      await saveToTrash(run, 'local', pair, 'replaced');
      assertLocalUnchanged(target, old);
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
