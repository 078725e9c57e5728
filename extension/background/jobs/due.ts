import pLimit from 'p-limit';
import browser from 'webextension-polyfill';
import { dueTimeOf, type JobView, retryTimeOf } from '../../../shared/job/saved-job.ts';
import type { JobListing } from '../../../shared/protocol/areas/jobs.ts';
import { formatRelative, HOUR, MINUTE } from '../../../shared/text/duration.ts';
import { messageOf } from '../../../shared/trouble.ts';
import { announce } from '../../storage/announce.ts';
import type { ScheduledTask } from '../core/alarm.ts';
import { notify } from '../core/notify.ts';
import { callHost } from '../host/port.ts';
import { extrasFor, notifyAbout, notifyOfChanges, runAndNotify } from './runs.ts';

const TOPIC = 'jobs-due';
const MISSED_AFTER = 15 * MINUTE;
const twoAtOnce = pLimit(2);
const queued = new Set<string>();
const postponedUntil = new Map<string, number>();

/** The host keeps the due times. The earliest is copied here, so that the host need not be asked every minute. */
async function storedDue(): Promise<number | undefined> {
  return (await browser.storage.local.get(TOPIC))[TOPIC] as number | undefined;
}

async function storeDue(time: number): Promise<void> {
  if (time === ((await storedDue()) ?? Infinity)) return;
  await (time === Infinity ? browser.storage.local.remove(TOPIC) : browser.storage.local.set({ [TOPIC]: time }));
  announce(TOPIC);
}

function wakeTimeOf(view: JobView): number {
  // A running or queued job is checked again in a minute or two, in case its process dies.
  if (view.live || queued.has(view.id)) return Math.ceil(Date.now() / MINUTE + 1) * MINUTE;
  return Math.max(dueTimeOf(view), postponedUntil.get(view.id) ?? 0);
}

export function listJobs(): Promise<JobListing> {
  return navigator.locks.request(TOPIC, async () => {
    const list = await callHost('jobs.list', {});
    await storeDue(Math.min(...list.jobs.map(wakeTimeOf), ...list.jobs.map(retryTimeOf)));
    // The run that found changes may have been the system scheduler's, while this browser was closed.
    for (const view of list.jobs) if (view.watch?.unshown) await notifyOfChanges(view);
    return list;
  }) as Promise<JobListing>;
}

/** The jobs that have a schedule. Where there are none, the host is not started. */
export async function scheduledJobs(): Promise<JobView[]> {
  return (await storedDue()) === undefined ? [] : (await listJobs()).jobs.filter(({ everyMs }) => everyMs > 0);
}

/** Brings the screens and the alarm up to date. */
export async function jobsChanged(): Promise<void> {
  announce('jobs');
  // Without a host there are no jobs to wake for, and the screens that need the host report that it is missing.
  await listJobs().catch(() => undefined);
}

async function runQueued(view: JobView): Promise<void> {
  const { id, dueAt = Infinity, unfinished } = view;
  if (!unfinished && dueAt < Date.now() - MISSED_AFTER) {
    await notifyAbout(view, 'missed a run', `It was due ${formatRelative(dueAt, Date.now())}, and is running now.`);
  }
  if (!(await runAndNotify(view, () => extrasFor(view), { ifDue: true }))) postponedUntil.set(id, Date.now() + HOUR);
  queued.delete(id);
  await jobsChanged();
}

export const jobSchedule: ScheduledTask = {
  topic: TOPIC,
  nextDue: storedDue,
  async runDue(): Promise<void> {
    try {
      const { jobs } = await listJobs();
      for (const view of jobs.filter((each) => wakeTimeOf(each) <= Date.now())) {
        queued.add(view.id);
        void twoAtOnce(runQueued, view);
      }
      const unsent = jobs.filter((view) => retryTimeOf(view) <= Date.now());
      await Promise.all(unsent.map(({ id }) => callHost('copy.send-outbox', { id })));
      if (unsent.length > 0) announce('jobs');
      await listJobs();
    } catch (error) {
      await storeDue(Date.now() + HOUR);
      await notify('jobs', 'A scheduled job was missed', messageOf(error));
    }
  },
};
