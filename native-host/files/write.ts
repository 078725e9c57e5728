import { closeSync, fchmodSync, fsync, mkdirSync, openSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { codeOf, Trouble } from '../../shared/trouble.ts';
import { renameFile } from './rename.ts';
import { explain } from './system-error.ts';

const flush = promisify(fsync);

interface WriteOptions {
  /** Only the user may read it. */
  readonly secret?: boolean;
  /** False skips the flush to disk, for files that can be made again. */
  readonly durable?: boolean;
}

/**
 * Writes under a temporary name, then renames, so the file is whole or as it was. It makes the folder.
 * write-file-atomic is not used, as it takes a short write to a full disk for success. Only the flush to disk is
 * asynchronous: for the other steps, the thread pool costs more than the step.
 */
export async function writeAtomically(
  path: string,
  content: string | Uint8Array,
  { secret = false, durable = true }: WriteOptions = {},
): Promise<void> {
  let temporary: string | undefined;
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    // A device or a pipe, such as /dev/stdout, must not be replaced.
    if (existing && !existing.isFile()) return await writeFile(path, content);
    if (!existing) mkdirSync(dirname(path), { recursive: true, mode: secret ? 0o700 : undefined });
    const target = existing ? realpathSync.native(path) : path;
    temporary = `${target}.${Math.floor(Math.random() * 2 ** 40)}`;
    const file = openSync(temporary, 'wx', secret ? 0o600 : existing?.mode);
    try {
      writeFileSync(file, content);
      if (existing && !secret) fchmodSync(file, existing.mode);
      if (durable) await flush(file);
    } finally {
      closeSync(file);
    }
    renameFile(temporary, target);
  } catch (cause) {
    if (temporary) await rm(temporary, { force: true }).catch(() => undefined);
    throw new Trouble(codeOf(cause) ?? 'unwritable', `Cannot write ${explain(cause, path)}`, { cause });
  }
}
