import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { parseDuration } from '../../../shared/text/duration.ts';
import { count } from '../../../shared/text/format.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { readingsAsCsv } from '../../../shared/watch/price/reading-history.ts';
import { CONFIG_FOLDER } from '../../files/folders.ts';
import { discardAlerts, readingsOf, runEvery, runOnce, type WatchRunOptions } from '../../watch/run-list.ts';
import { repeated } from '../option-values.ts';
import { printCsv, printJson, printLine, warn } from '../output/print.ts';
import { runInTerminal } from '../output/terminal-job.ts';
import { printWatchReport, type WatchReportOptions } from '../output/watch-report.ts';

interface WatchCommandOptions extends Pick<WatchRunOptions, 'store' | 'retry' | 'accept'>, WatchReportOptions {
  readonly every?: string;
  readonly discardAlerts?: boolean;
  readonly testMail?: string;
  readonly history?: string;
}

const EXAMPLE = `
A url.list has one section a page, with blank lines between:

  URL = https://example.org/news
  Name = Example news
  Email = you@example.org

Without Email, a changed page is written to a file with the changes highlighted.`;

export function define(command: Command): void {
  command
    .argument('[URL_LIST]', 'the list (default: url.list here, or in the configuration folder)')
    .option('--store <DIR>', 'where pages are kept between runs (default: a folder for each list)')
    .option('--every <DURATION>', 'keep running, and check this often, such as 30m')
    .option('--retry', 'check failing pages now, even if they are being left alone')
    .option(
      '--accept <NAME>',
      'this is the page now: take what this watch shows, though it looks like a failure',
      repeated,
    )
    .option('-q, --quiet', 'print only changes and failures')
    .option('--json', 'print the result as JSON')
    .option('--history <NAME>', "print the history of this watch's price or number as CSV, and check nothing")
    .option('--discard-alerts', 'give up the alerts that wait to be sent, and check nothing')
    .option('--test-mail <ADDRESS>', 'send a test mail, and check nothing')
    .addHelpText('after', EXAMPLE)
    .action(run);
}

async function run(named: string | undefined, flags: WatchCommandOptions): Promise<void> {
  if (flags.testMail !== undefined) return testMail(flags.testMail);
  const intervalMs = flags.every === undefined ? undefined : parseDuration(flags.every);
  if (intervalMs && flags.accept) throw new Trouble('bad-option', '--accept is for one run. Leave out --every.');
  const options: WatchRunOptions = {
    ...flags,
    list: named ?? defaultList(),
    warn,
    note: flags.quiet || flags.json ? undefined : printLine,
    report: (results, store) => printWatchReport(results, store, flags),
  };
  if (flags.history !== undefined) {
    const readings = await readingsOf(flags.history, options);
    if (flags.json) printJson({ readings: readings.map(({ at, ...reading }) => ({ time: new Date(at), ...reading })) });
    else printCsv(readingsAsCsv(readings));
  } else if (flags.discardAlerts) {
    const discarded = await discardAlerts(options);
    if (flags.json) printJson({ discarded });
    else printLine(`Discarded ${count(discarded, 'alert')}.`);
  } else if (intervalMs) await runInTerminal((context) => runEvery(intervalMs, options, context));
  else if (!(await runInTerminal((context) => runOnce(options, context)))) process.exitCode ??= 1;
}

function defaultList(): string {
  const found = ['url.list', join(CONFIG_FOLDER, 'url.list')].find((file) => existsSync(file));
  if (found) return found;
  throw new Trouble(
    'no-list',
    `There is no url.list here or in ${CONFIG_FOLDER}. Write one, or name yours.\n${EXAMPLE}`,
  );
}

async function testMail(to: string): Promise<void> {
  const { withMailer } = await import('../../notify/mailer.ts');
  await withMailer((mailer) => mailer.sendTest(to));
  printLine(`A test is on its way to ${to}.`);
}
