import { chmod, mkdir, rm } from 'node:fs/promises';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import { MINUTE } from '../../shared/text/duration.ts';
import { Trouble } from '../../shared/trouble.ts';
import { withLock } from '../files/lock.ts';
import { explain } from '../files/system-error.ts';
import { writeAtomically } from '../files/write.ts';
import { shellQuote, THIS_LAUNCH, wrapperScript } from '../install/wrapper.ts';
import { deleteCopies } from '../watch/hand-over/browser-calls.ts';
import {
  HAND_OVER_STORE,
  LAST_RUN_FILE,
  readSchedule,
  SCHEDULE_FILE,
  SCHEDULE_FOLDER,
  SCRIPT,
  writeSchedule,
} from './files.ts';
import { SCHEDULERS, schedulersFor } from './systems/choose.ts';
import { runProgram, type SchedulerContext } from './systems/scheduler.ts';

export function thisContext(): SchedulerContext {
  const { uid, username: name } = userInfo();
  return { script: SCRIPT, home: homedir(), user: { uid, name }, env: process.env, run: runProgram };
}

/** Schedulers set a home of their own choice, and a PATH that may lack the browser. */
export function scheduleScript(): string {
  const environment = `export HOME=${shellQuote(homedir())} PATH="$PATH:/usr/local/bin:/snap/bin"`;
  return wrapperScript(THIS_LAUNCH, 'schedule run').replace('#!/bin/sh\n', (start) => `${start}${environment}\n`);
}

export async function writeScheduleScript(): Promise<void> {
  await writeAtomically(SCRIPT, scheduleScript());
  await chmod(SCRIPT, 0o700);
}

async function withSwitchLock<Result>(work: () => Promise<Result>): Promise<Result> {
  await mkdir(SCHEDULE_FOLDER, { recursive: true, mode: 0o700 });
  return withLock(join(SCHEDULE_FOLDER, 'switching'), 'The schedule', work, { waitMs: MINUTE });
}

/** Registers with the best scheduler that works. When it is on already, this mends the registration. */
export function turnOn(): Promise<void> {
  return withSwitchLock(async () => {
    if (/\p{Cc}/u.test(SCRIPT))
      throw new Trouble('no-scheduler', `No scheduler takes a path with a line break or a tab: ${SCRIPT}`);
    const context = thisContext();
    const before = await readSchedule();
    // Changing the scheduler while the old one cannot be reached would leave both.
    const names = before ? [before.scheduler] : await schedulersFor(process.platform, context);
    await writeScheduleScript();
    const failures: string[] = [];
    for (const scheduler of names) {
      // This comes first, so that `off` knows what to remove even after a kill.
      await writeSchedule({ scheduler, since: Date.now() });
      try {
        return await SCHEDULERS[scheduler].register(context);
      } catch (error) {
        failures.push(explain(error));
        if (!before) await SCHEDULERS[scheduler].unregister(context).catch(() => undefined);
      }
    }
    if (before) await writeSchedule(before);
    else for (const file of [SCHEDULE_FILE, SCRIPT]) await rm(file, { force: true });
    const advice = before
      ? ' To change the scheduler, turn the schedule off and on again.'
      : names.includes('cron')
        ? ' It needs cron or a systemd user session.'
        : '';
    throw new Trouble('no-scheduler', `Sitewake could not be scheduled.${advice}\n${failures.join('\n')}`);
  });
}

/**
 * Removes the registration, and deletes the browsers' pages and secrets even if that fails. Returns how many changes no
 * browser had collected.
 */
export function turnOff(): Promise<number> {
  return withSwitchLock(async () => {
    let failure: unknown;
    try {
      const schedule = await readSchedule();
      if (schedule) await SCHEDULERS[schedule.scheduler].unregister(thisContext());
    } catch (error) {
      failure = error;
    }
    // Without these, a run does nothing and browsers hand nothing over.
    for (const file of [SCHEDULE_FILE, SCRIPT, LAST_RUN_FILE]) await rm(file, { force: true });
    const uncollected = await deleteCopies(HAND_OVER_STORE);
    if (!failure) return uncollected;
    const advice = `Nothing will run, but remove the entry for ${SCRIPT} from your scheduler yourself.`;
    throw new Trouble('no-scheduler', `${explain(failure)}\n${advice}`);
  });
}
