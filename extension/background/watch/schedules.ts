import type { OutboxMessage } from '../../../shared/delivery/message.ts';
import { recipientKey } from '../../../shared/delivery/message.ts';
import { deliver } from '../../../shared/delivery/outbox.ts';
import type { HttpPost } from '../../../shared/delivery/webhook.ts';
import { readdress, subscriptionsOf } from '../../../shared/watch/alerts/subscriptions.ts';
import { announce } from '../../storage/announce.ts';
import { database } from '../../storage/database.ts';
import { commit, WATCHES } from '../../storage/watch/histories.ts';
import { getStoredWatch, purgeExpiredWatches } from '../../storage/watch/watches.ts';
import type { ScheduledTask } from '../core/alarm.ts';
import { callHost } from '../host/port.ts';
import { checkQueued } from './run/check.ts';

const untilNow = (): IDBKeyRange => IDBKeyRange.upperBound(Date.now());

function scheduleOf(store: 'watches' | 'outbox' | 'watchBin', runDue: () => Promise<void>): ScheduledTask {
  async function nextDue(): Promise<number | undefined> {
    return (await (await database()).transaction(store).store.index('dueAt').openKeyCursor())?.key;
  }
  return { topic: WATCHES, nextDue, runDue };
}

async function checkDue(): Promise<void> {
  const due = await (await database()).getAllFromIndex('watches', 'dueAt', untilNow());
  const results = await Promise.allSettled(due.map(({ id, watch: { url } }) => checkQueued({ id, url, ifDue: true })));
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

export const post: HttpPost = (url, init) => fetch(url, { ...init, credentials: 'omit' });

/** A message as its watch would send it now. It is discarded if its recipient was removed. */
async function currentMessage(id: string): Promise<OutboxMessage | undefined> {
  const db = await database();
  const message = await db.get('outbox', id);
  const stored = message && (await getStoredWatch(message.watchId));
  const current = stored && readdress(message, subscriptionsOf({ watch: stored.row.watch, secrets: stored.secrets }));
  if (message && !current) await db.delete('outbox', id);
  return current;
}

/**
 * Yields all messages for each recipient that has a due one, so a new alert never overtakes an older one that waits for
 * a retry. They are loaded one at a time, since each may hold a whole page.
 */
async function* dueMessages(): AsyncIterable<OutboxMessage> {
  const db = await database();
  const recipients = new Set<string>();
  for (const id of await db.getAllKeysFromIndex('outbox', 'dueAt', untilNow())) {
    const message = await currentMessage(id);
    if (message) recipients.add(recipientKey(message.to));
  }
  for (const id of await db.getAllKeys('outbox')) {
    const message = await currentMessage(id);
    if (message && recipients.has(recipientKey(message.to))) yield message;
  }
}

async function sendDue(): Promise<void> {
  const db = await database();
  const update = (message: OutboxMessage): Promise<void> =>
    commit(async (tx) => {
      const stored = await tx.objectStore('outbox').get(message.id);
      if (stored) await tx.objectStore('outbox').put({ ...stored, ...message });
    });
  await deliver(
    dueMessages(),
    { remove: ({ id }) => db.delete('outbox', id), update },
    {
      mail: (alert, to) => callHost('mail.send', { alert, to }),
      feed: (alert) => callHost('feed.add', { alert }),
      post,
      now: Date.now,
    },
  );
  announce(WATCHES);
}

export const schedules = [
  scheduleOf('watches', checkDue),
  scheduleOf('outbox', sendDue),
  scheduleOf('watchBin', purgeExpiredWatches),
];
