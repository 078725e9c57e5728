import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { Trouble } from '../../shared/trouble.ts';
import { CONFIG_FOLDER, DATA_FOLDER, LIBRARY_FOLDER } from '../files/folders.ts';
import { withLock } from '../files/lock.ts';
import { isInside, resolveSymlinks, resolveUserPath } from '../files/paths.ts';
import { readStoredFile, writeStoredFile } from '../files/stored-file.ts';
import { COMMAND_FILE, shellQuote } from '../install/wrapper.ts';

const FILE = join(CONFIG_FOLDER, 'allowed-folders.json');
const FORMAT = { name: 'sitewake-allowed-folders', version: 1, schema: v.object({ folders: v.array(v.string()) }) };

/** What `sitewake allow` has granted, as real paths. */
export async function grantedFolders(): Promise<string[]> {
  return (await readStoredFile(FORMAT, FILE))?.folders ?? [];
}

export function changeGrants(change: (folders: string[]) => string[]): Promise<void> {
  const write = async (): Promise<void> => writeStoredFile(FORMAT, FILE, { folders: change(await grantedFolders()) });
  return withLock(join(DATA_FOLDER, 'allow.lock'), FILE, write, { waitMs: 5000 });
}

/** A job that reached these could read every stored password or key, widen its own rights, or replace the host. */
export function refuseOwnFolders(real: string): void {
  for (const own of [CONFIG_FOLDER, DATA_FOLDER, dirname(COMMAND_FILE)].map(resolveSymlinks)) {
    if (!isInside(own, real) && !isInside(real, own)) continue;
    throw new Trouble('own-folder', `${real} overlaps Sitewake's own files in ${own}. Choose a folder beside them.`);
  }
  const keys = resolveSymlinks(join(homedir(), '.ssh'));
  if (isInside(keys, real) || isInside(real, keys)) {
    throw new Trouble('own-folder', `${real} overlaps your SSH keys in ${keys}. Choose a folder beside them.`);
  }
}

/** The real path of a folder that a job from the browser may use. Any other is a Trouble with the code `not-allowed`. */
export async function resolveAllowedFolder(typed: string): Promise<string> {
  const real = resolveSymlinks(resolveUserPath(LIBRARY_FOLDER, typed.trim()));
  const roots = [resolveSymlinks(LIBRARY_FOLDER), ...(await grantedFolders())];
  if (!roots.some((root) => isInside(real, root))) {
    const grant = `To allow it, run this in a terminal: sitewake allow ${shellQuote(real)}`;
    throw new Trouble(
      'not-allowed',
      `Jobs from the browser may not use ${real}, which is outside ${LIBRARY_FOLDER}. ${grant}`,
    );
  }
  refuseOwnFolders(real);
  return real;
}
