import { existsSync, readFileSync } from 'node:fs';
import { getOrCreate } from '../../../shared/get-or-create.ts';
import { decodeUserFile } from '../../../shared/text/user-file.ts';
import { Trouble } from '../../../shared/trouble.ts';
import {
  findIgnoreFiles,
  type IgnoreFileReader,
  readIgnoreWords,
  rulesOf,
} from '../../../shared/watch/ignore-words.ts';
import { resolveUserPath } from '../../files/paths.ts';

/** Resolves a path written in a list that lies in `folder`. Backslashes count as separators. */
export function pathFrom(folder: string, written: string): string {
  return resolveUserPath(folder, written.replaceAll('\\', '/'));
}

/** Looks in `folder`, then in the working folder as Web Secretary did. Each file is read once. */
export function ignoreFileReader(folder: string): IgnoreFileReader {
  const read = new Map<string, string[] | undefined>();
  return (name) =>
    getOrCreate(read, name, () => {
      const path = [pathFrom(folder, name), pathFrom('.', name)].find((each) => existsSync(each));
      return path ? readIgnoreWords(decodeUserFile(readFileSync(path), path)) : undefined;
    });
}

export function describeMissing(name: string, folder: string): string {
  return `there is no ignore file ${pathFrom(folder, name)}. Built in are months.ignore, days.ignore and general.ignore.`;
}

/** The words of the user's files, or of the built-in lists of those names. */
export function readIgnoreFiles(names: readonly string[], folder: string): string[] {
  const { words, lists, missing } = findIgnoreFiles(names, ignoreFileReader(folder));
  if (missing[0]) throw new Trouble('ENOENT', describeMissing(missing[0], folder));
  return rulesOf({ rules: { ignoreWords: words }, ignoreLists: lists }).ignoreWords ?? [];
}
