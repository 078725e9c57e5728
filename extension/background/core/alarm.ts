import browser from 'webextension-polyfill';
import { HOUR, MINUTE, SECOND } from '../../../shared/text/duration.ts';
import { codeOf, messageOf } from '../../../shared/trouble.ts';
import { onAnnounce } from '../../storage/announce.ts';
import { notify } from './notify.ts';
import { onFirstStart } from './start.ts';

/** Work with stored due times. One alarm serves all of it. */
export interface ScheduledTask {
  /** The announced topic after which `nextDue` may differ. */
  readonly topic: string;
  nextDue(): Promise<number | undefined>;
  /** Does all that is due, and moves its due times on. */
  runDue(): Promise<void>;
}

const schedules: ScheduledTask[] = [];
const running = new Set<ScheduledTask>();
/** Work that could not be done stays due, and must not be tried again every second. */
const notBefore = new Map<ScheduledTask, number>();

export function addScheduledTask(schedule: ScheduledTask): void {
  schedules.push(schedule);
  onAnnounce(schedule.topic, () => void setAlarm());
}

/** Where not even a failure can be stored, a notification is the only way to say so. */
async function putOff(schedule: ScheduledTask, error: unknown): Promise<void> {
  notBefore.set(schedule, Date.now() + MINUTE);
  if (!/^storage-|^too-new$/.test(codeOf(error) ?? '')) return console.error(error);
  await navigator.locks.request('stalled', async () => {
    const { stalledAt = 0 } = (await browser.storage.session.get('stalledAt')) as { stalledAt?: number };
    if (Date.now() - stalledAt < HOUR) return;
    await browser.storage.session.set({ stalledAt: Date.now() });
    await notify('watches', 'Sitewake cannot check your pages', messageOf(error));
  });
}

async function dueAt(schedule: ScheduledTask): Promise<number> {
  const due = await schedule.nextDue().catch((error) => putOff(schedule, error).then(() => 0));
  return Math.max(due ?? Infinity, notBefore.get(schedule) ?? 0);
}

function setAlarm(): Promise<void> {
  return navigator.locks.request('alarm', async () => {
    const due = await Promise.all(schedules.map(dueAt));
    const when = Math.max(Math.min(...due), Date.now() + SECOND);
    const ringsAt = (await browser.alarms.get('due'))?.scheduledTime ?? Infinity;
    // Setting it anew on each of many announcements would keep putting it off.
    const ringsSoon = ringsAt <= when && when <= Date.now() + SECOND;
    if (when === Infinity) await browser.alarms.clear('due');
    // It repeats, so that work is picked up again if the background is killed in the middle.
    else if (!ringsSoon) await browser.alarms.create('due', { when, periodInMinutes: 1 });
  });
}

/** An idle background is ended within a minute, even while it waits for a server. Any extension call defers that. */
export async function withKeepAlive<Result>(work: () => Promise<Result>): Promise<Result> {
  const heartbeat = setInterval(() => browser.runtime.getPlatformInfo(), MINUTE / 3);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
  }
}

async function runIfDue(schedule: ScheduledTask): Promise<void> {
  if (running.has(schedule)) return;
  running.add(schedule);
  try {
    if (((await schedule.nextDue()) ?? Infinity) <= Date.now()) await withKeepAlive(() => schedule.runDue());
    notBefore.delete(schedule);
  } catch (error) {
    await putOff(schedule, error);
  } finally {
    running.delete(schedule);
  }
  await setAlarm();
}

function runAllDue(): void {
  for (const schedule of schedules) runIfDue(schedule).catch(console.error);
}

browser.alarms.onAlarm.addListener(runAllDue);
onFirstStart(runAllDue);
