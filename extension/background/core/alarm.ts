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

const tasks: ScheduledTask[] = [];
const running = new Set<ScheduledTask>();
/** Work that could not be done stays due, and must not be tried again every second. */
const notBefore = new Map<ScheduledTask, number>();

export function addScheduledTask(task: ScheduledTask): void {
  tasks.push(task);
  onAnnounce(task.topic, () => void setAlarm());
}

/** Retries in a minute. A storage failure cannot be stored, so it is shown as a notification, hourly at most. */
async function postpone(task: ScheduledTask, error: unknown): Promise<void> {
  notBefore.set(task, Date.now() + MINUTE);
  if (!/^storage-|^too-new$/.test(codeOf(error) ?? '')) return console.error(error);
  await navigator.locks.request('stalled', async () => {
    const { stalledAt = 0 } = (await browser.storage.session.get('stalledAt')) as { stalledAt?: number };
    if (Date.now() - stalledAt < HOUR) return;
    await browser.storage.session.set({ stalledAt: Date.now() });
    await notify('watches', 'Sitewake cannot check your pages', messageOf(error));
  });
}

async function dueAt(task: ScheduledTask): Promise<number> {
  const due = await task.nextDue().catch((error) => postpone(task, error).then(() => 0));
  return Math.max(due ?? Infinity, notBefore.get(task) ?? 0);
}

/** Several tasks follow one topic, and their calls share the turn that has not begun yet. */
let nextTurn: Promise<void> | undefined;

function setAlarm(): Promise<void> {
  nextTurn ??= navigator.locks.request('alarm', async () => {
    nextTurn = undefined;
    const due = await Promise.all(tasks.map(dueAt));
    const when = Math.max(Math.min(...due), Date.now() + SECOND);
    const firesAt = (await browser.alarms.get('due'))?.scheduledTime ?? Infinity;
    // Setting it anew on each of many announcements would keep putting it off.
    const firesSoon = firesAt <= when && when <= Date.now() + SECOND;
    if (when === Infinity) await browser.alarms.clear('due');
    // It repeats, so that work is picked up again if the background is killed in the middle.
    else if (!firesSoon) await browser.alarms.create('due', { when, periodInMinutes: 1 });
  });
  return nextTurn;
}

/** The browser ends an idle background within a minute, even during a fetch. Any extension API call delays that. */
export async function withKeepAlive<Result>(work: () => Promise<Result>): Promise<Result> {
  const heartbeat = setInterval(() => browser.runtime.getPlatformInfo(), MINUTE / 3);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
  }
}

async function runIfDue(task: ScheduledTask): Promise<void> {
  if (running.has(task)) return;
  running.add(task);
  try {
    if (((await task.nextDue()) ?? Infinity) <= Date.now()) await withKeepAlive(() => task.runDue());
    notBefore.delete(task);
  } catch (error) {
    await postpone(task, error);
  } finally {
    running.delete(task);
  }
  await setAlarm();
}

function runAllDue(): void {
  for (const task of tasks) runIfDue(task).catch(console.error);
}

browser.alarms.onAlarm.addListener(runAllDue);
onFirstStart(runAllDue);
