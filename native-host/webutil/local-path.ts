import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, posix, resolve, sep } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { badValue } from '../../shared/text/values.ts';
import { isFolder, resolveUserPath } from '../files/paths.ts';

/** The folders from which the local paths of a WEBUTIL.INI count. */
export interface PathRoots {
  /** Relative paths count from here. */
  readonly folder: string;
  /** The folder that stands for a drive letter, which is given in lower case. */
  drive(letter: string): string | undefined;
}

const DRIVE = /^([a-z]):(.*)$/is;

export function looksLocal(text: string): boolean {
  return text.includes('\\') || DRIVE.test(text) || /^([.~]|file:)/i.test(text);
}

/** An absolute path. One written the DOS way finds what exists in any letter case, as it did under DOS. */
export function localPath(typed: string, { folder, drive }: PathRoots): string {
  const text = typed.replaceAll('\\', '/');
  if (/^file:/i.test(text)) {
    const path = text.replace(/^file:(\/\/(localhost)?(?=\/))?/i, '').replace(/^\/+(?=[a-z]:)/i, '');
    return localPath(percentDecode(path), { folder, drive });
  }
  const [, letter, rest = ''] = DRIVE.exec(text) ?? [];
  const root = letter && drive(letter.toLowerCase());
  if (sep === '/' && letter && !root) {
    throw badValue(
      `this system has no drive ${letter}:. Say which folder stands for it, with --drive ${letter}=FOLDER.`,
    );
  }
  if (sep === '/' && typed.startsWith('\\\\')) throw badValue('mount the network share, and give its folder instead.');
  const path = root ? join(root, posix.resolve('/', rest)) : resolveUserPath(folder, text);
  return letter || typed.includes('\\') ? inAnyCase(resolve(path)) : path;
}

/** The existing path that `path` spells in some letter case, as far as there is one. */
export function inAnyCase(path: string): string {
  if (existsSync(path) || dirname(path) === path) return path;
  const [parent, name] = [inAnyCase(dirname(path)), basename(path)];
  const names = isFolder(parent) ? readdirSync(parent) : [];
  const matches = names.filter((each) => each.toLowerCase() === name.toLowerCase());
  return join(parent, matches.length === 1 ? String(matches[0]) : name);
}
