import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { codeOf, Trouble } from '../../shared/trouble.ts';
import { explain } from './system-error.ts';

export interface WriteOptions {
  /** Only the user may read it. */
  readonly secret?: boolean;
  /** False skips the flush to disk, for files that can be made again. */
  readonly durable?: boolean;
}

/** Writes under a temporary name, then renames, so the file is whole or as it was. It makes the folder. */
export async function writeWhole(
  path: string,
  content: string | Uint8Array,
  { secret = false, durable = true }: WriteOptions = {},
): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true, mode: secret ? 0o700 : undefined });
    await writeFileAtomic(path, content as Buffer, { fsync: durable, mode: secret ? 0o600 : undefined });
  } catch (cause) {
    throw new Trouble(codeOf(cause) ?? 'unwritable', `Cannot write ${explain(cause, path)}`, { cause });
  }
}
