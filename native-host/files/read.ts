import { readFile } from 'node:fs/promises';
import { decodeUserFile } from '../../shared/text/user-file.ts';
import { codeOf, Trouble } from '../../shared/trouble.ts';
import { explain } from './system-error.ts';

/** An error keeps its code and always names the file. */
export async function readBytes(path: string): Promise<Uint8Array> {
  try {
    return await readFile(path);
  } catch (cause) {
    throw new Trouble(codeOf(cause) ?? 'unreadable', `Cannot read ${explain(cause, path)}`, { cause });
  }
}

export async function readUserFile(path: string): Promise<string> {
  return decodeUserFile(await readBytes(path));
}
