import type { Command } from 'commander';
import { describeHandOver, describeLastRun } from '../../../shared/protocol/describe-schedule.ts';
import { count } from '../../../shared/text/format.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { HAND_OVER_STORE, isScheduleOn } from '../../schedule/files.ts';
import { runScheduled } from '../../schedule/run.ts';
import { readStatus } from '../../schedule/status.ts';
import { turnOff, turnOn } from '../../schedule/switch.ts';
import { printJson, printLine, warn } from '../output/print.ts';
import { runInTerminal } from '../output/terminal-job.ts';

export function define(command: Command): void {
  command.command('on').description("register with the system's scheduler").action(on);
  command.command('off').description('undo that, and delete the copied pages and secrets').action(off);
  command
    .command('status', { isDefault: true })
    .description('say whether it is on, and when it last ran')
    .option('--json', 'print the status as JSON')
    .action(status);
  command.command('run').description('do what is due, as the scheduler does every minute').action(run);
}

async function on(): Promise<void> {
  await turnOn();
  const { scheduler, caveat } = await readStatus();
  printLine(`Registered with ${scheduler}. Saved jobs and the extension's watches now run with the browser closed.`);
  printLine('A browser hands its watches over when it starts, and within five minutes if it is open now.');
  printLine(`That copies their pages and secrets, but no cookies, to ${HAND_OVER_STORE}.`);
  if (caveat) warn(caveat);
  for (const name of Object.keys(process.env).filter((each) => /^(?:SITEWAKE_SMTP_URL|https?_proxy)$/i.test(each))) {
    if (process.env[name]) warn(`The scheduler does not get this shell's ${name}.`);
  }
}

async function off(): Promise<void> {
  const uncollected = await turnOff();
  printLine('The schedule is off, and the copied pages and secrets are deleted.');
  if (uncollected > 0)
    printLine(
      `That includes ${count(uncollected, 'change')} not yet in a browser, which will find the pages as they are then.`,
    );
}

async function status({ json }: { json?: boolean }): Promise<void> {
  const found = await readStatus();
  const { isOn, scheduler, fault, caveat, problems } = found;
  if (fault) process.exitCode = 1;
  if (json) return printJson(found);
  if (!isOn)
    return printLine('The schedule is off. "sitewake schedule on" runs watches and jobs with the browser closed.');
  printLine(`The schedule is on, with ${scheduler}. ${describeLastRun(found, Date.now())}`);
  for (const line of [fault && `${fault.text} ${fault.fix}`, caveat, describeHandOver(found.watches), ...problems])
    if (line) printLine(line);
}

async function run(): Promise<void> {
  if (!isScheduleOn()) throw new Trouble('no-scheduler', 'The schedule is off. Run "sitewake schedule on" first.');
  for (const problem of await runInTerminal(runScheduled)) {
    warn(problem);
    process.exitCode = 1;
  }
}
