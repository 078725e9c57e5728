import type { Command } from 'commander';
import type { RunCommandOptions } from '../actions/run.ts';
import { repeated } from '../option-values.ts';

/** Those below are WebUtil's errorlevels. */
export const troubleStatus = 8;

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
      process.exitCode = await (await import('../actions/run.ts')).runAction(args, options);
    });
}
