import browser from 'webextension-polyfill';
import { MINUTE, SECOND } from '../../../shared/text/duration.ts';
import { onAnnounce } from '../../storage/announce.ts';

/** Work with stored due times. One alarm serves all of it. */
export interface Schedule {
  /** The announced topic after which `nextDue` may differ. */
  readonly topic: string;
  nextDue(): Promise<number | undefined>;
  /** Does all that is due, and moves its due times on. */
  runDue(): Promise<void>;
}

const schedules: Schedule[] = [];
const running = new Set<Schedule>();

export function addSchedule(schedule: Schedule): void {
  schedules.push(schedule);
  onAnnounce(schedule.topic, () => void setAlarm());
}

function setAlarm(): Promise<void> {
  return navigator.locks.request('alarm', async () => {
    const due = await Promise.all(schedules.map(async (schedule) => (await schedule.nextDue()) ?? Infinity));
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
export async function stayingAwake<Result>(work: () => Promise<Result>): Promise<Result> {
  const heartbeat = setInterval(() => browser.runtime.getPlatformInfo(), MINUTE / 3);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
  }
}

async function runIfDue(schedule: Schedule): Promise<void> {
  if (running.has(schedule)) return;
  running.add(schedule);
  try {
    if (((await schedule.nextDue()) ?? Infinity) <= Date.now()) await stayingAwake(() => schedule.runDue());
  } finally {
    running.delete(schedule);
  }
  await setAlarm();
}

function runAllDue(): void {
  for (const schedule of schedules) runIfDue(schedule).catch(console.error);
}

browser.alarms.onAlarm.addListener(runAllDue);
browser.runtime.onStartup.addListener(runAllDue);
browser.runtime.onInstalled.addListener(runAllDue);
