import { readFile, stat } from 'node:fs/promises';
import { isWebUrl, withoutTypedLogin } from '../../shared/net/address.ts';
import { formatBytes } from '../../shared/text/format.ts';
import { decodeLoosely, decodeUserFile } from '../../shared/text/user-file.ts';
import { codeOf, Trouble } from '../../shared/trouble.ts';
import { explain } from './system-error.ts';

/** An error keeps its code and always names the file. */
export async function readBytes(path: string, limit = Infinity): Promise<Uint8Array> {
  try {
    if (limit < Infinity && (await stat(path)).size > limit) {
      throw new Trouble('too-large', `${path}: it is larger than the limit of ${formatBytes(limit)}.`);
    }
    return await readFile(path);
  } catch (cause) {
    if (isWebUrl(path))
      throw new Trouble('bad-call', `${withoutTypedLogin(path)} is an address, but a file is needed here.`);
    throw new Trouble(codeOf(cause) ?? 'unreadable', `Cannot read ${explain(cause, path)}`, { cause });
  }
}

export async function readUserFile(path: string): Promise<string> {
  return decodeUserFile(await readBytes(path), path);
}

/** Never refuses bytes that it cannot decode. For a file of which only some lines matter. */
export async function readTextLeniently(path: string): Promise<string> {
  return decodeLoosely(await readBytes(path));
}
