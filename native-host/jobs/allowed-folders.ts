import { readlink, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import * as v from 'valibot';
import type { StoredFormat } from '../../shared/stored-format.ts';
import { Trouble } from '../../shared/trouble.ts';
import { CONFIG_FOLDER, DATA_FOLDER, LIBRARY_FOLDER } from '../files/folders.ts';
import { withLock } from '../files/lock.ts';
import { readStoredFile, writeStoredFile } from '../files/stored-file.ts';
import { ifMissing } from '../files/system-error.ts';
import { COMMAND_FILE } from '../install/own-files.ts';
import { shellWord } from '../install/wrapper.ts';

const FILE = join(CONFIG_FOLDER, 'allowed-folders.json');
const FORMAT: StoredFormat<{ folders: string[] }> = {
  name: 'sitewake-allowed-folders',
  version: 1,
  schema: v.object({ folders: v.array(v.string()) }),
};

/** What `sitewake allow` has granted, as real paths. */
export async function grantedFolders(): Promise<string[]> {
  return (await readStoredFile(FORMAT, FILE))?.folders ?? [];
}

export function changeGrants(change: (folders: string[]) => string[]): Promise<void> {
  const write = async (): Promise<void> => writeStoredFile(FORMAT, FILE, { folders: change(await grantedFolders()) });
  return withLock(join(DATA_FOLDER, 'allow.lock'), FILE, write, { waitMs: 5000 });
}

/** Where a path leads through every symbolic link, even when its end does not exist yet. */
export async function realPlace(path: string): Promise<string> {
  const real = await realpath(path).catch(ifMissing);
  if (real) return real;
  if (dirname(path) === path) return path;
  const parent = await realPlace(dirname(path));
  const dangling = await readlink(path).catch(() => undefined);
  return dangling ? realPlace(resolve(parent, dangling)) : join(parent, basename(path));
}

function holds(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** A job that reached these could read every stored password, widen its own rights, or replace the host. */
export async function refuseOwnFolders(real: string): Promise<void> {
  for (const own of await Promise.all([CONFIG_FOLDER, DATA_FOLDER, dirname(COMMAND_FILE)].map(realPlace))) {
    if (!holds(real, own) && !holds(own, real)) continue;
    throw new Trouble('own-folder', `${real} overlaps Sitewake's own files in ${own}. Choose a folder beside them.`);
  }
}

/** A folder as typed in the browser: `~` is the home folder, and a relative one lies in `~/Sitewake`. */
function placeOf(typed: string): string {
  return resolve(LIBRARY_FOLDER, typed.trim().replace(/^~(?=$|[\\/])/, homedir));
}

/** The real path of a folder that a job from the browser may use. Any other is a Trouble with the code `not-allowed`. */
export async function allowedPlace(typed: string): Promise<string> {
  const real = await realPlace(placeOf(typed));
  const roots = [await realPlace(LIBRARY_FOLDER), ...(await grantedFolders())];
  if (!roots.some((root) => holds(root, real))) {
    const grant = `To allow it, run this in a terminal: sitewake allow ${shellWord(real)}`;
    throw new Trouble(
      'not-allowed',
      `Jobs from the browser may not use ${real}, which is outside ${LIBRARY_FOLDER}. ${grant}`,
    );
  }
  await refuseOwnFolders(real);
  return real;
}
