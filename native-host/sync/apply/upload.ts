import { statSync } from 'node:fs';
import { formatBytes } from '../../../shared/text/format.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { ifRefused, isTransient, ResumeRefused, StoredPartly } from '../../remote/interface/errors.ts';
import type { RemoteFile } from '../../remote/interface/file-system.ts';
import type { FilePair } from '../plan/pairs.ts';
import { awaitAll } from '../run/parallel.ts';
import type { SyncRun } from '../run/sync-run.ts';
import { privateMode } from '../scope/secrets.ts';
import { chunksOf, digestOf, hashOfFile, newHash } from '../state/content.ts';
import { type FileState, isAsScanned, localState, remoteState } from '../state/file-state.ts';
import { trailingSpaceVariants } from '../state/server-names.ts';
import { parentOf } from '../state/tree.ts';
import { RESUME_BYTES } from './fetch.ts';
import { assertRemoteUnchanged, changedDuringSync, saveToTrash } from './safeguard.ts';

interface UploadResult {
  readonly hash: string;
  readonly stored: RemoteFile;
}

/** A copy that visitors cannot see yet. */
export interface StagedCopy {
  /** `hasWaited` says that it was staged a while ago. */
  commit(hasWaited?: boolean): Promise<void>;
  discard?(): Promise<void>;
}

/**
 * Uploads under a temporary name, checks it, and puts the old version in the trash unless `isOldSaved`. Committing
 * renames it.
 */
export async function stageUpload(run: SyncRun, pair: FilePair, { isOldSaved = false } = {}): Promise<StagedCopy> {
  const { path, remote: old } = pair;
  const { remote } = run;
  const source = run.pathOn('local', path);
  const target = run.pathOn('remote', path);
  if (!old) assertNameIsFree(run, path);
  await run.makeFolder('remote', parentOf(path));
  const local = localState(statSync(source));
  const temporary = run.temporary('remote', path, local);
  const folder = parentOf(path);
  const mode = old ? old.mode : privateMode(path, local.mode);
  const checkTarget = (): Promise<void> => assertRemoteUnchanged(run, target, old);
  let needsSaving = !isOldSaved;
  const saveOld = async (): Promise<void> => {
    if (needsSaving) await saveToTrash(run, 'remote', pair, 'replaced');
    needsSaving = false;
  };
  const send = async (place: typeof temporary, alongside?: () => Promise<void>): Promise<UploadResult> => {
    if (privateMode(path, mode) && !place.isPartial) {
      // Make the file private before it holds anything.
      await remote.retrying(() => remote.upload(place.path, []));
      await remote.setMode(place.path, 0o600);
    }
    const sent = await store(run, source, local, place, alongside);
    if (localState(statSync(source)).stamp !== local.stamp) throw changedDuringSync('local', local);
    return sent;
  };
  const setMode = (file: string): Promise<void> | undefined =>
    mode === undefined ? undefined : remote.setMode(file, mode);

  const discard = (): Promise<void> => remote.remove(temporary.path).catch(() => {});
  const cleanUp = async (error: unknown): Promise<never> => {
    if (!isTransient(error) || local.size < RESUME_BYTES) await discard();
    throw error;
  };

  const stage = async (): Promise<UploadResult> => {
    const sent = await send(temporary, old ? undefined : checkTarget);
    await saveOld();
    return sent;
  };
  const byRename = async (sent: UploadResult, hasWaited?: boolean): Promise<UploadResult | undefined> => {
    await awaitAll([(old || hasWaited) && checkTarget(), setMode(temporary.path)]);
    if (await renameIntoPlace(run, temporary.path, sent.stored, pair)) return sent;
    if (run.noRenameFolders.size === 0)
      run.report.log('warning', 'The server renames no files, so they are written in place.');
    run.noRenameFolders.add(folder);
    await remote.remove(temporary.path);
    return undefined;
  };
  const inPlace = async (): Promise<UploadResult> => {
    await saveOld();
    await checkTarget();
    const sent = await send({ path: target, isPartial: false });
    await setMode(target);
    return sent;
  };

  const staged = run.noRenameFolders.has(folder) ? undefined : await stage().catch(cleanUp);
  const commit = async (hasWaited?: boolean): Promise<void> => {
    const { hash, stored } = (staged && (await byRename(staged, hasWaited))) || (await inPlace());
    const { stamp, stableAt } = remoteState(stored);
    run.recordCopy(path, local, hash, stamp, stableAt);
    run.report.counts.uploaded++;
    run.report.log('info', `Uploaded ${path}`);
  };
  return { commit: (hasWaited) => commit(hasWaited).catch(cleanUp), discard };
}

/** Some servers store `notes ` as `notes_`, and would silently replace a file of that name. */
function assertNameIsFree({ trees }: SyncRun, path: string): void {
  const other = trailingSpaceVariants(path).find(
    (name) => name.endsWith('_') && (trees.local.files.has(name) || trees.remote.files.has(name)),
  );
  if (other)
    throw new Trouble('same-name', `Its name ends in a space, so the server may take it for ${other}. Rename it.`);
}

/** Uploads and checks the size. `alongside` runs with that check, to share its round trip. */
async function store(
  run: SyncRun,
  source: string,
  local: FileState,
  temporary: { path: string; isPartial: boolean },
  alongside?: () => Promise<void>,
): Promise<UploadResult> {
  const { remote, report } = run;
  const { size, time = Date.now() } = local;
  let mayResume = temporary.isPartial && size > RESUME_BYTES;
  let offset = 0;

  const tryOnce = async (): Promise<UploadResult> => {
    offset = mayResume && remote.canResume ? ((await remote.stat(temporary.path))?.size ?? 0) : 0;
    if (offset > size) offset = 0;
    mayResume = true;
    const hash = offset === 0 && size <= run.hashedBytes ? newHash() : undefined;
    function* counted(): Generator<Buffer> {
      for (const chunk of chunksOf(source, offset, size, hash)) {
        yield chunk;
        report.addBytes(chunk.length);
      }
    }
    if (offset === 0 || offset < size) {
      await remote
        .upload(temporary.path, counted(), { offset, bytes: size - offset, mode: (local.mode ?? 0o666) | 0o600 })
        .catch((error) => {
          if (error instanceof ResumeRefused) mayResume = false;
          throw error;
        });
    }
    const [stored] = await awaitAll([remote.stat(temporary.path, { expected: true, setTime: time }), alongside?.()]);
    if (stored?.size !== size) {
      if (statSync(source).size !== size) throw changedDuringSync('local', local);
      mayResume = false;
      throw new StoredPartly(`The server stored ${stored?.size ?? 0} of its ${size} bytes.`);
    }
    return {
      stored,
      hash: hash ? digestOf(hash) : size <= run.hashedBytes ? await hashOfFile(source, size, run.signal) : '',
    };
  };
  // Servers word a full disk in many ways, or not at all. What shows it is that further tries get no further.
  let furthest = -1;
  let stuck: StoredPartly | undefined;
  const noteProgress = async (error: unknown): Promise<never> => {
    if (error instanceof StoredPartly) {
      const reached = (await remote.stat(temporary.path))?.size ?? 0;
      stuck = reached <= furthest ? error : undefined;
      furthest = reached;
    } else if (!(error instanceof ResumeRefused)) stuck = undefined;
    throw error;
  };
  return remote
    .retrying(
      () => tryOnce().catch(noteProgress),
      () => offset,
    )
    .catch((error) => {
      if (!stuck || remote.failure) throw error;
      const cause = `The server's disk or quota seems to be full: no try got past ${formatBytes(furthest)}.`;
      throw new Trouble('disk-full', `${cause} ${stuck.message} Free some space and run it again.`);
    });
}

/** Gives the file its real name. False when the server renames nothing there. */
async function renameIntoPlace(
  run: SyncRun,
  temporary: string,
  stored: RemoteFile,
  { path, remote: old }: FilePair,
): Promise<boolean> {
  const { remote } = run;
  const target = run.pathOn('remote', path);
  try {
    await remote.rename(temporary, target);
  } catch (error) {
    ifRefused(error);
    // The connection may have dropped just after the rename was done.
    if (!(await remote.stat(temporary))) {
      if (isAsScanned(await remote.stat(target), stored)) return true;
      throw error;
    }
    // A rename to another temporary name shows whether the server objects to the target or to renaming.
    const spare = run.temporary('remote', path, { ...stored, stamp: 'spare', stableAt: 0 }).path;
    if (!(await remote.rename(temporary, spare).then(() => true, ifRefused))) return false;
    await remote.rename(spare, temporary);
    if (!old) throw error;
    // Servers on Windows do not rename over a file.
    const aside = run.temporary('remote', path, { ...old, stamp: `old ${old.stamp}` }).path;
    await remote.rename(target, aside);
    await remote.rename(temporary, target).catch(async (cause) => {
      await remote.rename(aside, target);
      throw cause;
    });
    await remote.remove(aside);
  }
  return true;
}
