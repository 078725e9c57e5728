import { readFile } from 'node:fs/promises';
import { messageOf } from '../../../shared/trouble.ts';
import { namesIn } from '../../files/paths.ts';
import { shellQuote } from '../../install/wrapper.ts';
import type { Scheduler, SchedulerSetting } from './scheduler.ts';

/** The command of the crontab's line, in the bytes of its file. */
function commandOf(script: string): string {
  // A bare percent sign ends the command. Crons disagree on two backslashes in a row, so a quote comes after each.
  const words = script.split(/(?<=\\)/).map((part) => shellQuote(part, 'linux').replaceAll('%', '\\%'));
  return Buffer.from(`/bin/sh ${words.join('')} >/dev/null 2>&1`).toString('latin1');
}

async function readLines({ run }: SchedulerSetting): Promise<string[]> {
  const text = await run('crontab', ['-l']).catch((error) => {
    // After any other failure, writing the crontab would erase what it holds.
    if (!/no crontab for|can't open '.*': No such file/.test(messageOf(error))) throw error;
    return '';
  });
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

/** The user may have changed its times. A line that was made a comment is the user's own. */
function isOwnLine(line: string, { script }: SchedulerSetting): boolean {
  return !/^\s*#/.test(line) && line.includes(commandOf(script));
}

async function writeLines(lines: readonly string[], { run }: SchedulerSetting): Promise<void> {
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
  async register(setting): Promise<void> {
    const lines = await readLines(setting);
    if (lines.some((line) => isOwnLine(line, setting))) return;
    await writeLines([...lines, `* * * * * ${commandOf(setting.script)} # sitewake schedule`], setting);
  },
  async unregister(setting): Promise<void> {
    const lines = await readLines(setting);
    const others = lines.filter((line) => !isOwnLine(line, setting));
    if (others.length < lines.length) await writeLines(others, setting);
  },
  isRegistered: async (setting) => (await readLines(setting)).some((line) => isOwnLine(line, setting)),
  // A cron that starts runs is running, also where its process cannot be seen.
  caveat: async (_setting, hasJustRun) =>
    hasJustRun || (await isCronRunning())
      ? undefined
      : 'Cron does not seem to be running. Nothing runs until it is started.',
};
