import { closeSync, fsyncSync, ftruncateSync, openSync, rmSync, statSync, utimesSync, writeSync } from 'node:fs';
import { Trouble } from '../../../shared/trouble.ts';
import { isTransient } from '../../remote/interface/errors.ts';
import type { SyncRun } from '../run/sync-run.ts';
import { digestOf, hashOfFile, lengthCheck, newHash } from '../state/content.ts';
import { type FileState, isAsScanned } from '../state/file-state.ts';

/** Below this, starting again is as quick as resuming. */
export const RESUME_BYTES = 64 * 1024;

interface FetchIntoOptions {
  /** `file` already holds the start of this version. */
  readonly isPartial?: boolean;
  /** Flush it to the disk, because another copy is about to go. */
  readonly durable?: boolean;
  readonly mode?: number;
  readonly onBytes?: (count: number) => void;
}

/** Downloads into a temporary file and checks its size. After a transient failure the part is kept for resuming. */
export async function fetchInto(
  run: SyncRun,
  source: string,
  state: FileState,
  file: string,
  { isPartial = false, durable = false, mode, onBytes }: FetchIntoOptions,
): Promise<{ size: number; hash: string }> {
  const { remote } = run;
  const descriptor = openSync(file, isPartial ? 'r+' : 'w', mode);

  let size = isPartial ? statSync(file).size : 0;
  if (size < RESUME_BYTES) size = 0;
  let hash = size === 0 && state.size <= run.hashedBytes ? newHash() : undefined;
  let isFirstTry = true;

  const tryOnce = async (): Promise<void> => {
    // All bytes have arrived, and only the server's confirmation was lost.
    if (size > 0 && size === state.size) return;
    if (size > 0 && (!remote.canResume || size > state.size || (!isFirstTry && !(await isAsListed())))) {
      size = 0;
      hash &&= newHash();
    }
    if (isPartial || !isFirstTry) ftruncateSync(descriptor, size);
    isFirstTry = false;
    const check = lengthCheck(state.size);
    const receive = (chunk: Buffer): void => {
      check(chunk);
      for (let at = 0; at < chunk.length; ) at += writeSync(descriptor, chunk, at, chunk.length - at, size + at);
      size += chunk.length;
      hash?.update(chunk);
      onBytes?.(chunk.length);
    };
    await remote.download(source, receive, { offset: size, bytes: state.size - size });
    if (size === state.size) return;
    // A log may have grown since it was listed, and again since it was sent.
    const now = (await remote.stat(source))?.size ?? state.size;
    if (size !== now && !(size > state.size && size < now)) {
      throw new Trouble('interrupted', `The server sent ${size} bytes of a file that it says has ${now}.`);
    }
  };
  const isAsListed = async (): Promise<boolean> => isAsScanned(await remote.stat(source), state);

  try {
    await remote.retrying(tryOnce, () => size);
    if (durable) fsyncSync(descriptor);
  } catch (error) {
    if (size < RESUME_BYTES || !(isTransient(error) || remote.failure)) rmSync(file, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }
  if (state.time !== undefined) utimesSync(file, new Date(), new Date(state.time));
  return {
    size,
    hash: hash ? digestOf(hash) : size <= run.hashedBytes ? await hashOfFile(file, size, run.signal) : '',
  };
}
