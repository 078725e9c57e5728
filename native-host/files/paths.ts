import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { Trouble } from '../../shared/trouble.ts';
import { ifMissing } from './system-error.ts';

/** A path as a user types it: `~` is the home folder, and a relative one counts from `folder`. */
export function resolveUserPath(folder: string, typed: string): string {
  return resolve(folder, typed.replace(/^~(?=$|[\\/])/, homedir));
}

/** Where a path leads through every symbolic link, even when its end does not exist yet. */
export function resolveSymlinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    ifMissing(error);
  }
  if (dirname(path) === path) return path;
  const parent = resolveSymlinks(dirname(path));
  const isDangling = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isDangling ? resolveSymlinks(resolve(parent, readlinkSync(path))) : join(parent, basename(path));
}

/** Whether `path` is `folder` or lies below it. */
export function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** Equal for names that some disk takes for the same, as they differ only in letter case or in how accents are stored. */
export function caseFoldedName(path: string): string {
  return /[^\0-\x7f]/.test(path) ? path.toLowerCase().toUpperCase().toLowerCase().normalize('NFD') : path.toLowerCase();
}

/** For an `-o` that names one of the command's own inputs by mistake. */
export function refuseToReplace(output: string, inputs: readonly string[]): void {
  const target = statSync(output, { throwIfNoEntry: false });
  const isTarget = (input: string): boolean => existsSync(input) && resolveSymlinks(input) === resolveSymlinks(output);
  if (target?.isFile() && inputs.some(isTarget)) {
    throw new Trouble('bad-call', `${output} is also read by this command, and would be lost. Give -o another name.`);
  }
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** The names in a folder. A missing folder has none. */
export async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(ifMissing)) ?? [];
}
