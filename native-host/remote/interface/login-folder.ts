import { posix } from 'node:path';

/**
 * The full path of one that a user wrote. A path that repeats a login folder such as `/home/me` was meant as a full
 * path. A single name does not count as a repeat, because `www` may well be a folder in `/www`.
 */
export function resolveFromHome(loginFolder: string, path: string): string {
  const home = posix.resolve('/', loginFolder);
  const repeatsHome = home.lastIndexOf('/') > 0 && `/${path}/`.startsWith(`${home}/`);
  return posix.resolve(repeatsHome ? '/' : home, path);
}

/** A full path as a user would write it. */
export function relativeToHome(loginFolder: string, path: string): string {
  const short = posix.relative(resolveFromHome(loginFolder, ''), path);
  return !short.startsWith('..') && resolveFromHome(loginFolder, short) === path ? short : path;
}
