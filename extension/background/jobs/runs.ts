import type { MirrorExtras } from '../../../shared/job/mirror-job.ts';
import { type JobView, usesLogin } from '../../../shared/job/saved-job.ts';
import { MINUTE } from '../../../shared/text/duration.ts';
import { codeOf, messageOf } from '../../../shared/trouble.ts';
import { withKeepAlive } from '../core/alarm.ts';
import { notify } from '../core/notify.ts';
import { callHost } from '../host/port.ts';
import { cookiesFor } from './cookies.ts';

/** Cookies are read afresh for each run. */
export async function extrasFor(view: JobView): Promise<MirrorExtras> {
  return view.job.kind === 'mirror' && usesLogin(view) ? { cookies: await cookiesFor(view.job.urls) } : {};
}

export function notifyAbout({ id, name }: Pick<JobView, 'id' | 'name'>, what: string, message: string): Promise<void> {
  return notify(`jobs/${id}`, `“${name}” ${what}`, message);
}

export async function notifyOfChanges({ id, name }: JobView): Promise<void> {
  const text = await callHost('copy.take-notification', { id });
  if (text) await notifyAbout({ id, name }, 'has changed', text);
}

async function report(before: JobView, after: JobView, scheduled: boolean): Promise<void> {
  if (!after.lastRun || after.unfinished || after.deletedAt) return;
  const { outcome, text, notes, failedCount, startedAt, endedAt } = after.lastRun;
  // Most sites have a few broken links, which are no news at the next update.
  const newFailures = after.job.kind === 'sync' || failedCount > (before.lastRun?.failedCount ?? 0);
  if (outcome === 'failed') await notifyAbout(after, 'failed', text);
  else if (outcome === 'stopped' && (scheduled || notes[0]))
    await notifyAbout(after, 'stopped early', notes[0] ?? text);
  else if (outcome === 'partial' && newFailures) await notifyAbout(after, 'ended with errors', text);
  else if (outcome !== 'stopped' && !scheduled && endedAt - startedAt > MINUTE)
    await notifyAbout(after, 'is done', text);
}

/** Runs a job to its end in the host, and tells the user of trouble. False when trying again soon is of no use. */
export async function runAndNotify(
  view: JobView,
  extras: () => Promise<MirrorExtras>,
  { ifDue = false } = {},
): Promise<boolean> {
  try {
    const after = await withKeepAlive(async () => callHost('jobs.run', { id: view.id, ifDue, extras: await extras() }));
    if (after) await report(view, after, ifDue);
  } catch (error) {
    // Another browser or cron got there first.
    if (codeOf(error) === 'locked') return true;
    await notifyAbout(view, codeOf(error) === 'host-crashed' ? 'was interrupted' : 'could not run', messageOf(error));
    return codeOf(error) === 'host-crashed';
  }
  return true;
}
