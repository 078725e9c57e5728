import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoreLines } from '../../shared/map/ignore.ts';
import { CONFIG_FOLDER } from '../files/folders.ts';
import { readUserFile } from '../files/read.ts';
import { ifMissing } from '../files/system-error.ts';

/** The lines of IGNORE.TXT, in any letter case, from the current folder and the configuration folder together. */
export async function readIgnoreTxt(): Promise<string[]> {
  let lines: string[] = [];
  for (const folder of ['.', CONFIG_FOLDER]) {
    for (const name of (await readdir(folder).catch(ifMissing)) ?? []) {
      if (name.toLowerCase() === 'ignore.txt')
        lines = lines.concat(ignoreLines(await readUserFile(join(folder, name))));
    }
  }
  return lines;
}
