import { readFile } from 'node:fs/promises';
import { messageOf } from '../../../shared/trouble.ts';
import { namesIn } from '../../files/paths.ts';
import { shellQuote } from '../../install/wrapper.ts';
import type { Scheduler, SchedulerContext } from './scheduler.ts';

/** The command of the crontab's line, in the bytes of its file. */
function commandOf(script: string): string {
  // A bare percent sign ends the command. Crons disagree on two backslashes in a row, so a quote comes after each.
  const words = script.split(/(?<=\\)/).map((part) => shellQuote(part, 'linux').replaceAll('%', '\\%'));
  return Buffer.from(`/bin/sh ${words.join('')} >/dev/null 2>&1`).toString('latin1');
}

async function readLines({ run }: SchedulerContext): Promise<string[]> {
  const text = await run('crontab', ['-l']).catch((error) => {
    // After any other failure, writing the crontab would erase what it holds.
    if (!/no crontab for|can't open '.*': No such file/.test(messageOf(error))) throw error;
    return '';
  });
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

/** The user may have changed its times. A line that was made a comment is the user's own. */
function isOwnLine(line: string, { script }: SchedulerContext): boolean {
  return !/^\s*#/.test(line) && line.includes(commandOf(script));
}

async function writeLines(lines: readonly string[], { run }: SchedulerContext): Promise<void> {
  await run('crontab', ['-'], lines.map((line) => `${line}\n`).join(''));
}

export async function isCronRunning(): Promise<boolean> {
  for (const pid of (await namesIn('/proc')).filter((name) => /^\d+$/.test(name))) {
    if (/^crond?$/m.test(await readFile(`/proc/${pid}/comm`, 'utf8').catch(() => ''))) return true;
  }
  return false;
}

export const cron: Scheduler = {
  title: 'cron',
  async register(context): Promise<void> {
    const lines = await readLines(context);
    if (lines.some((line) => isOwnLine(line, context))) return;
    await writeLines([...lines, `* * * * * ${commandOf(context.script)} # sitewake schedule`], context);
  },
  async unregister(context): Promise<void> {
    const lines = await readLines(context);
    const others = lines.filter((line) => !isOwnLine(line, context));
    if (others.length < lines.length) await writeLines(others, context);
  },
  isRegistered: async (context) => (await readLines(context)).some((line) => isOwnLine(line, context)),
  // A recent run proves that cron works, even where its process cannot be seen.
  caveat: async (_context, hasJustRun) =>
    hasJustRun || (await isCronRunning())
      ? undefined
      : 'Cron does not seem to be running. Nothing runs until it is started.',
};
