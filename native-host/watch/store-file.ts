import { closeSync, existsSync, fsync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { codeOf, Trouble } from '../../shared/trouble.ts';
import { explain } from '../files/system-error.ts';

/**
 * `writeWhole` for the thousands of small private files of a locked store. Handing each step to another thread costs
 * more than the step, so only the flush to disk is.
 */
export async function writeStoreFile(
  path: string,
  content: string | Uint8Array,
  { durable = true } = {},
): Promise<void> {
  const temporary = `${path}.${process.pid}`;
  try {
    if (!existsSync(dirname(path))) mkdirSync(dirname(path), { mode: 0o700 });
    const file = openSync(temporary, 'w', 0o600);
    try {
      writeFileSync(file, content);
      if (durable) await promisify(fsync)(file);
    } finally {
      closeSync(file);
    }
    renameSync(temporary, path);
  } catch (cause) {
    rmSync(temporary, { force: true });
    throw new Trouble(codeOf(cause) ?? 'unwritable', `Cannot write ${explain(cause, path)}`, { cause });
  }
}
