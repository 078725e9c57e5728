import { readFile } from 'node:fs/promises';
import { readStored, type StoredFormat, writeStored } from '../../shared/stored-format.ts';
import { ifMissing } from './system-error.ts';
import { writeAtomically } from './write.ts';

/** Undefined when there is no such file. */
export async function readStoredFile<Content>(
  format: StoredFormat<Content>,
  path: string,
): Promise<Content | undefined> {
  const text = await readFile(path, 'utf8').catch(ifMissing);
  return text === undefined ? undefined : readStored(format, text, path);
}

/** Writes atomically, with access for the user alone. */
export function writeStoredFile<Content extends object>(
  format: StoredFormat<Content>,
  path: string,
  content: Content,
): Promise<void> {
  return writeAtomically(path, writeStored(format, content), { secret: true });
}
