import { join } from 'node:path';
import { type Alert, type OutboxMessage, outboxMessageSchema, recipientKey } from '../../shared/delivery/message.ts';
import { passwordOf } from '../../shared/job/browser-job.ts';
import { STOPPED_ON_REQUEST } from '../../shared/job/run-record.ts';
import { type RunRecord, type SavedJob, usesLogin } from '../../shared/job/saved-job.ts';
import { describeChanges } from '../../shared/job/site-changes.ts';
import { digestAlertOf, readRecipients, type SiteWatch } from '../../shared/job/site-watch.ts';
import { withoutLogin } from '../../shared/net/address.ts';
import type { CheckedParamsOf } from '../../shared/protocol/method.ts';
import { MINUTE } from '../../shared/text/duration.ts';
import { Trouble } from '../../shared/trouble.ts';
import { withLock } from '../files/lock.ts';
import { explain } from '../files/system-error.ts';
import { readReports } from '../mirror/changes/reports.ts';
import { deliverFromHost } from '../watch/send-outbox.ts';
import { FileQueue } from '../watch/store/file-queue.ts';
import { changeJob, readJob, workFolderOf } from './store.ts';

const MESSAGE = { name: 'sitewake-job-message', version: 1, schema: outboxMessageSchema };

const outboxOf = (id: string): FileQueue<OutboxMessage> => new FileQueue(join(workFolderOf(id), 'outbox'), MESSAGE);

function changeWatch(id: string, change: (watch: SiteWatch) => Partial<SiteWatch>): Promise<SavedJob> {
  return changeJob(id, ({ watch }) => ({ watch: watch && { ...watch, ...change(watch) } }));
}

export function editWatch({ id, isOn, add, remove }: CheckedParamsOf<'copy.watch'>): Promise<SavedJob> {
  const added = add === undefined ? [] : readRecipients(add);
  return changeJob(id, ({ job, asSeen, watch = { recipients: [], toldUpTo: Date.now() } }) => {
    if (job.kind !== 'mirror' || asSeen)
      throw new Trouble('invalid', 'Only a mirror that can be updated can be watched.');
    const kept = watch.recipients.filter((_, at) => at !== remove);
    const recipients = [...new Map([...kept, ...added].map((to) => [recipientKey(to), to])).values()];
    return {
      watch: isOn ? { ...watch, recipients, error: remove === undefined ? watch.error : undefined } : undefined,
    };
  });
}

/** Gives the waiting notification to the one browser that asks first. */
export async function takeNotification(id: string): Promise<string | undefined> {
  let text: string | undefined;
  await changeWatch(id, ({ unshown }) => {
    text = unshown;
    return { unshown: undefined };
  });
  return text;
}

/**
 * After a run of a watched job: one digest for each report that has not been told, and word when runs begin or cease
 * to fail. The host sends these itself, so it does not matter who started the run.
 */
export async function tellChanges(id: string, run: RunRecord, signal: AbortSignal): Promise<void> {
  // The run must be recorded whatever happens here. What was not told is tried again after the next.
  await queueAlerts(id, run)
    .then(() => sendJobOutbox(id, signal))
    .catch((cause) => changeWatch(id, () => ({ error: explain(cause) })));
}

async function queueAlerts(id: string, run: RunRecord): Promise<void> {
  const saved = await readJob(id, { evenDeleted: true });
  const { job, name, watch } = saved;
  if (!watch || job.kind !== 'mirror' || saved.deletedAt) return;
  const site = { name, url: withoutLogin(job.urls[0] ?? '') };
  // What only a signed-in user may read is not sent on.
  const isPublic = !usesLogin(saved) && !passwordOf(job) && site.url === job.urls[0];
  const reports = await readReports(job.folder, watch.toldUpTo);
  const alerts: Alert[] = reports.toReversed().map((changes) => digestAlertOf(changes, site, isPublic));
  const isUndecided = run.outcome === 'stopped' && (run.stopReason ?? STOPPED_ON_REQUEST) === STOPPED_ON_REQUEST;
  const isFailing = isUndecided ? watch.isFailing : run.outcome === 'failed' || run.outcome === 'stopped';
  if (isFailing && !watch.isFailing)
    alerts.push({ ...site, kind: 'failed', at: run.endedAt, summary: run.stopReason ?? run.text });
  if (!isFailing && watch.isFailing) alerts.unshift({ ...site, kind: 'recovered', at: alerts[0]?.at ?? run.endedAt });
  for (const [order, alert] of alerts.entries()) {
    for (const [number, to] of watch.recipients.entries()) {
      await outboxOf(id).put({ id: `${alert.at}-${order}-${number}`, alert, to, dueAt: alert.at, attempts: 0 });
    }
  }
  const [newest] = reports;
  await changeWatch(id, () => ({
    isFailing,
    ...(newest && { toldUpTo: newest.at, unshown: `${describeChanges(newest)}.` }),
    // If this process is killed while it sends, another takes over.
    ...(alerts.length > 0 && { retryAt: Date.now() + MINUTE }),
  }));
}

/** Sends what waits in a job's outbox, and notes when to try the rest again. */
export async function sendJobOutbox(id: string, signal: AbortSignal): Promise<void> {
  // The retry is put off first, so that a caller which finds the outbox locked, or fails early, does not loop.
  await changeWatch(id, ({ retryAt }) => ({ retryAt: retryAt && Date.now() + MINUTE }));
  async function send(): Promise<void> {
    const { watch, deletedAt } = await readJob(id, { evenDeleted: true });
    const left = watch && !deletedAt && (await sendWaiting(id, watch, signal));
    if (left && !signal.aborted) await changeWatch(id, () => left);
  }
  await withLock(join(workFolderOf(id), 'sending'), 'The outbox of this job', send, { waitMs: MINUTE });
}

async function sendWaiting(
  id: string,
  { recipients }: SiteWatch,
  signal: AbortSignal,
): Promise<Pick<SiteWatch, 'error' | 'retryAt'>> {
  const outbox = outboxOf(id);
  let retryAt: number | undefined;
  function update(message: OutboxMessage): Promise<void> {
    // After a first failure, the very next alarm or scheduled run tries again. Then the waits grow.
    const at = message.attempts > 1 ? message.dueAt : Math.max(Date.now(), message.retryAt ?? 0);
    retryAt = Math.min(retryAt ?? at, at);
    return outbox.put(message);
  }
  const problems: string[] = [];
  const current = new Set(recipients.map(recipientKey));
  async function* messages(): AsyncIterable<OutboxMessage> {
    for await (const message of outbox.items((error) => problems.push(explain(error)))) {
      if (signal.aborted) return;
      if (current.has(recipientKey(message.to))) yield message;
      else await outbox.remove(message);
    }
  }
  const waiting = await deliverFromHost(
    messages(),
    { remove: (message) => outbox.remove(message), update },
    () => Promise.reject(new Trouble('invalid', 'A job has no feed.')),
    signal,
  );
  return { error: [...waiting.keys(), ...problems].join(' ') || undefined, retryAt };
}

/** Sends a message to one recipient at once. Throws if it does not arrive. */
export async function sendTest(id: string, number: number): Promise<void> {
  const { job, name, watch } = await readJob(id);
  const to = watch?.recipients[number];
  if (!to || job.kind !== 'mirror') throw new Trouble('invalid', 'That recipient has been removed.');
  if (to.kind === 'mail') return (await import('../notify/mailer.ts')).withMailer((mailer) => mailer.sendTest(to.to));
  const alert = {
    kind: 'page',
    name,
    url: withoutLogin(job.urls[0] ?? ''),
    at: Date.now(),
    summary: 'This is a test.',
  } as const;
  return (await import('../../shared/delivery/webhook.ts')).sendWebhook(fetch, to, alert);
}
