import { chmod, mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { codeOf, Trouble } from '../../shared/trouble.ts';
import { explain, ifMissing } from './system-error.ts';

export interface WriteOptions {
  /** Only the user may read it. */
  readonly secret?: boolean;
  /** False skips the flush to disk, for files that can be made again. */
  readonly durable?: boolean;
}

/**
 * Writes under a temporary name, then renames, so the file is whole or as it was. It makes the folder.
 * Not by write-file-atomic, which takes the short write of a filling disk for success.
 */
export async function writeWhole(
  path: string,
  content: string | Uint8Array,
  { secret = false, durable = true }: WriteOptions = {},
): Promise<void> {
  let temporary: string | undefined;
  try {
    const existing = await stat(path).catch(ifMissing);
    // A device or a pipe, such as /dev/stdout, must not be replaced.
    if (existing && !existing.isFile()) return await writeFile(path, content);
    if (!existing) await mkdir(dirname(path), { recursive: true, mode: secret ? 0o700 : undefined });
    const target = existing ? await realpath(path) : path;
    temporary = `${target}.${Math.floor(Math.random() * 2 ** 40)}`;
    await writeFile(temporary, content, { flag: 'wx', flush: durable, mode: secret ? 0o600 : existing?.mode });
    if (existing && !secret) await chmod(temporary, existing.mode);
    await rename(temporary, target);
  } catch (cause) {
    if (temporary) await rm(temporary, { force: true }).catch(() => undefined);
    throw new Trouble(codeOf(cause) ?? 'unwritable', `Cannot write ${explain(cause, path)}`, { cause });
  }
}
