import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Trouble } from '../../shared/trouble.ts';
import { say, warn } from '../cli/print.ts';
import { inTerminal } from '../cli/terminal-job.ts';
import { CONFIG_FOLDER } from '../files/folders.ts';
import { readUserFile } from '../files/read.ts';
import { holds, sameFlag } from './flags.ts';
import { inAnyCase, isFolder, localPath } from './local-path.ts';
import { parseWebutil } from './parse.ts';
import { routeOf, runBlocks } from './run-blocks.ts';

export interface RunOptions {
  readonly drive?: readonly string[];
  readonly check?: boolean;
  readonly force?: boolean;
  readonly ignoreRobots?: boolean;
  readonly verbose?: boolean;
}

/** Does what `sitewake run` was asked, and gives the errorlevel. */
export async function runCall(args: readonly string[], options: RunOptions): Promise<number> {
  const drives = new Map(options.drive?.map(readDrive));
  const [first = '', ...rest] = args;
  const [path, flags] = (await isConfiguration(first)) ? [first, rest] : [usualFile(), args];
  const places = { folder: dirname(resolve(path)), drive: (letter: string) => drives.get(letter) };
  const file = parseWebutil(await readUserFile(path), path, places);
  for (const flag of flags) {
    if (file.blocks.some(({ condition }) => condition && sameFlag(condition.flag, flag))) continue;
    warn(`No block of ${path} has the flag "${flag}".`);
  }
  if (!options.check) {
    return inTerminal((context) => runBlocks(file, { ...options, flags, onResult: say }, context), options);
  }
  for (const { kind, name, condition, jobs } of file.blocks) {
    say(`[${kind}] ${name}${condition && !holds(condition, flags) ? ' (would not run now)' : ''}`);
    for (const job of jobs) say(`  ${routeOf(job)}`);
  }
  return 0;
}

function readDrive(mapping: string): [string, string] {
  const [, letter, text] = /^([a-z]):?=(.+)$/is.exec(mapping) ?? [];
  if (!letter || !text)
    throw new Trouble('bad-call', `"${mapping}" maps no drive. Write it like --drive c=/home/me/c.`);
  return [letter.toLowerCase(), localPath(text, { folder: process.cwd(), drive: () => undefined })];
}

/** Anything else is a flag, which may be the name of a file too. */
async function isConfiguration(arg: string): Promise<boolean> {
  if (/\.ini$/i.test(arg)) return true;
  return existsSync(arg) && !isFolder(arg) && /^\s*\[\s*(main|http|ftp)\b/im.test(await readUserFile(arg));
}

function usualFile(): string {
  const path = ['.', CONFIG_FOLDER].map((folder) => inAnyCase(join(folder, 'WEBUTIL.INI'))).find(existsSync);
  if (path) return path;
  throw new Trouble('no-file', `There is no WEBUTIL.INI here or in ${CONFIG_FOLDER}. Name the file to run.`);
}
