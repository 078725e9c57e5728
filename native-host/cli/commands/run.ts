import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { Trouble } from '../../../shared/trouble.ts';
import { CONFIG_FOLDER } from '../../files/folders.ts';
import { isFolder } from '../../files/paths.ts';
import { readTextLeniently } from '../../files/read.ts';
import { inAnyCase, localPath } from '../../webutil/local-path.ts';
import { parseWebutil } from '../../webutil/parse.ts';
import { describeTransfer, type RunBlocksOptions, runBlocks, sameFlag, shouldRun } from '../../webutil/run-blocks.ts';
import { repeated } from '../option-values.ts';
import { printLine, warn } from '../output/print.ts';
import { runInTerminal } from '../output/terminal-job.ts';

/** Lower exit statuses are WebUtil's errorlevels. */
export const troubleStatus = 8;

interface RunCommandOptions extends Pick<RunBlocksOptions, 'force' | 'ignoreRobots' | 'verbose'> {
  readonly drive?: readonly string[];
  readonly check?: boolean;
}

const LIKE_A_FILE = /[/\\]|\.(cfg|conf|config|txt|in)$/i;

export function define(command: Command): void {
  command
    .usage('[options] [WEBUTIL.INI] [FLAG...]')
    .argument('[args...]', 'the file (default: WEBUTIL.INI), then flags for blocks like [FTP::flag]')
    .option('--drive <letter=dir>', 'the folder that stands for a drive, as in c=/home/me/c', repeated)
    .option('--check', 'check the file and list what it would run')
    .option('--force', 'let SYNCH delete even when that looks like a mistake')
    .option('--ignore-robots', 'let [HTTP] blocks go where robots.txt asks crawlers not to')
    .option('-v, --verbose', 'name each file')
    .addHelpText(
      'after',
      `
The exit status is the sum of 1 if files were downloaded, 2 if files were uploaded
and 4 if anything failed. It is 8 when the call or the file is wrong, and nothing ran.`,
    )
    .action(async (args: string[], options: RunCommandOptions) => {
      process.exitCode = await runAction(args, options);
    });
}

/** Does what `sitewake run` was asked, and gives the errorlevel. */
async function runAction(args: readonly string[], options: RunCommandOptions): Promise<number> {
  const drives = new Map(options.drive?.map(readDrive));
  const [first = '', ...rest] = args;
  const named = await configurationAt(first);
  const [path, flags] = named ? [named, rest] : [usualFile(first), args];
  const places = { folder: dirname(resolve(path)), drive: (letter: string) => drives.get(letter) };
  const file = parseWebutil(await readTextLeniently(path), path, places);
  for (const flag of flags) {
    if (file.blocks.some(({ condition }) => condition && sameFlag(condition.flag, flag))) continue;
    // Running the usual file in place of a mistyped one could upload or delete the wrong things.
    if (!named && flag === first && LIKE_A_FILE.test(flag)) {
      throw new Trouble('no-file', `"${flag}" is neither a file of blocks nor a flag of ${path}. Check the name.`);
    }
    warn(`No block of ${path} has the flag "${flag}".`);
  }
  if (!options.check) {
    return runInTerminal((context) => runBlocks(file, { ...options, flags, onResult: printLine }, context), options);
  }
  for (const { kind, name, condition, jobs } of file.blocks) {
    printLine(`[${kind}] ${name}${condition && !shouldRun(condition, flags) ? ' (would not run now)' : ''}`);
    for (const job of jobs) printLine(`  ${describeTransfer(job)}`);
  }
  return 0;
}

function readDrive(mapping: string): [string, string] {
  const [, letter, text] = /^([a-z]):?=(.+)$/is.exec(mapping) ?? [];
  if (!letter || !text)
    throw new Trouble('bad-call', `"${mapping}" maps no drive. Write it like --drive c=/home/me/c.`);
  return [letter.toLowerCase(), localPath(text, { folder: process.cwd(), drive: () => undefined })];
}

/** The file of blocks that an argument names, as DOS would find it. Anything else is a flag, which may name a file too. */
async function configurationAt(arg: string): Promise<string | undefined> {
  const path = existsSync(arg) ? arg : inAnyCase(arg.replaceAll('\\', '/'));
  if (/\.ini$/i.test(path)) return path;
  const text = existsSync(path) && !isFolder(path) ? await readTextLeniently(path) : '';
  return /^[ \t]*\[\s*(main|http|ftp)\b/im.test(text) ? path : undefined;
}

function usualFile(first: string): string {
  const path = ['.', CONFIG_FOLDER].map((folder) => inAnyCase(join(folder, 'WEBUTIL.INI'))).find(existsSync);
  if (path) return path;
  const alsoNot = first && `, and "${first}" is no file of blocks`;
  throw new Trouble('no-file', `There is no WEBUTIL.INI here or in ${CONFIG_FOLDER}${alsoNot}. Name the file to run.`);
}
