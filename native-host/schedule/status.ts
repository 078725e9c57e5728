import { readFile } from 'node:fs/promises';
import { uptime } from 'node:os';
import type { ScheduleStatus } from '../../shared/protocol/areas/schedule.ts';
import { formatRelative, MINUTE } from '../../shared/text/duration.ts';
import { count } from '../../shared/text/format.ts';
import { explain, ifMissing } from '../files/system-error.ts';
import { readJobs } from '../jobs/store.ts';
import { type PlacedRecord, readRecords } from '../watch/hand-over/record.ts';
import { HAND_OVER_STORE, readLastRun, readSchedule, SCRIPT, type Schedule } from './files.ts';
import { scheduleScript, thisContext } from './switch.ts';
import { SCHEDULERS } from './systems/choose.ts';

/** It runs every minute. */
const OVERDUE_MS = 5 * MINUTE;
const JUST_RUN_MS = 2 * MINUTE;
const TURN_ON = 'Run "sitewake schedule on".';

async function faultOf({ scheduler, since }: Schedule, lastRunAt = 0): Promise<ScheduleStatus['fault']> {
  const { title, isRegistered } = SCHEDULERS[scheduler];
  try {
    if (!(await isRegistered(thisContext())))
      return { text: `Sitewake is no longer registered with ${title}.`, fix: TURN_ON };
  } catch (error) {
    return { text: explain(error), fix: TURN_ON };
  }
  const now = Date.now();
  const expectedSince = Math.max(lastRunAt, since, now - uptime() * 1000);
  const script = await readFile(SCRIPT, 'utf8').catch(ifMissing);
  if (script !== undefined && now - expectedSince < OVERDUE_MS) return undefined;
  if (script !== scheduleScript()) return { text: `${SCRIPT} does not start this Sitewake.`, fix: TURN_ON };
  return {
    text: `It should run every minute, but has not since ${formatRelative(Math.max(lastRunAt, since), now)}.`,
    fix: `Unless the computer has just woken, see that ${title} is running.`,
  };
}

/** Failing checks and waiting alerts, which last longer than the run that met them. */
function problemsOf({ record: { copy, reports } }: PlacedRecord): string[] {
  if (!copy || reports.length === 0) return [];
  const waiting = reports.flatMap(({ report, isCollected }) => (isCollected ? [] : report.messages));
  const error = waiting.find((message) => message.error)?.error;
  return [copy.state.failure?.message, error && `${count(waiting.length, 'alert')} not sent yet. ${error}`].flatMap(
    (problem) => (problem ? `${copy.watch.name}: ${problem}` : []),
  );
}

async function failedJobs(): Promise<string[]> {
  return (await readJobs()).jobs.flatMap(({ name, everyMs, lastRun }) =>
    everyMs && lastRun?.outcome === 'failed' ? `${name}: ${lastRun.text}` : [],
  );
}

export async function readStatus(): Promise<ScheduleStatus> {
  const watches = { agrees: 0, untried: 0, differs: 0 };
  const schedule = await readSchedule();
  if (!schedule) return { isOn: false, problems: [], watches };
  const [lastRun, { records, unreadable }] = await Promise.all([readLastRun(), readRecords(HAND_OVER_STORE)]);
  for (const { record } of records) if (record.standing) watches[record.standing.agreement]++;
  const { title, caveat } = SCHEDULERS[schedule.scheduler];
  return {
    isOn: true,
    scheduler: title,
    lastRunAt: lastRun?.at,
    fault: await faultOf(schedule, lastRun?.at),
    caveat: await caveat(thisContext(), Date.now() - (lastRun?.at ?? 0) < JUST_RUN_MS),
    problems: [
      ...new Set([
        ...(lastRun?.problems ?? []),
        ...unreadable,
        ...records.flatMap(problemsOf),
        ...(await failedJobs()),
      ]),
    ],
    watches,
  };
}
