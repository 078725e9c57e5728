import { codeOf, Trouble } from '../../../shared/trouble.ts';
import { explain } from '../../files/system-error.ts';
import type { HaltableContext } from '../fetch/download-limiter.ts';

/** After these, no other file could be written either. */
const DISK_FAULTS = new Set(['ENOSPC', 'EDQUOT', 'EROFS']);

/** Runs `work`, which saves one file. An error of the file system fails that file, and a full disk stops the run. */
export async function writingTo(run: HaltableContext, folder: string, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (cause) {
    const message = messageOrThrow(cause, folder);
    if (DISK_FAULTS.has(codeOf(cause) ?? '')) run.halt(message);
    throw new Trouble('unwritable', message, { cause });
  }
}

/** Runs `work`. An error of the file system stops the run and is reported in its summary. */
export async function haltOnDiskError(run: HaltableContext, folder: string, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    run.halt(messageOrThrow(error, folder), 'always');
  }
}

function messageOrThrow(error: unknown, folder: string): string {
  if (!(error instanceof Error && 'syscall' in error)) throw error;
  return `Cannot write to ${explain(error, folder)}`;
}
