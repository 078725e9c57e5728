import type { Letter } from '../../../shared/delivery/letter.ts';
import { deliver } from '../../../shared/delivery/outbox.ts';
import { recipientKey } from '../../../shared/delivery/recipient.ts';
import type { Post } from '../../../shared/delivery/webhook.ts';
import { readdress, subscriptionsOf } from '../../../shared/watch/recipients.ts';
import { announce } from '../../storage/announce.ts';
import { database } from '../../storage/database.ts';
import { commit, WATCHES } from '../../storage/watch/histories.ts';
import { emptyBin, getStoredWatch } from '../../storage/watch/watches.ts';
import type { Schedule } from '../core/alarm.ts';
import { callHost } from '../host/port.ts';
import { checkInTurn } from './check.ts';

const untilNow = (): IDBKeyRange => IDBKeyRange.upperBound(Date.now());

function scheduleOf(store: 'watches' | 'outbox' | 'watchBin', runDue: () => Promise<void>): Schedule {
  async function nextDue(): Promise<number | undefined> {
    return (await (await database()).transaction(store).store.index('dueAt').openKeyCursor())?.key;
  }
  return { topic: WATCHES, nextDue, runDue };
}

async function checkDue(): Promise<void> {
  const due = await (await database()).getAllFromIndex('watches', 'dueAt', untilNow());
  const results = await Promise.allSettled(due.map(({ id, watch: { url } }) => checkInTurn({ id, url, ifDue: true })));
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

export const post: Post = (url, init) => fetch(url, { ...init, credentials: 'omit' });

/** A letter as its watch would send it now. It is discarded if its recipient was removed. */
async function currentLetter(id: string): Promise<Letter | undefined> {
  const db = await database();
  const letter = await db.get('outbox', id);
  const stored = letter && (await getStoredWatch(letter.watchId));
  const current = stored && readdress(letter, subscriptionsOf({ watch: stored.row.watch, secrets: stored.secrets }));
  if (letter && !current) await db.delete('outbox', id);
  return current;
}

/**
 * All letters to the recipients of those that are due, so that a new one does not overtake one that waits for its next
 * try. They come one at a time, since a letter may hold a whole page.
 */
async function* dueLetters(): AsyncIterable<Letter> {
  const db = await database();
  const recipients = new Set<string>();
  for (const id of await db.getAllKeysFromIndex('outbox', 'dueAt', untilNow())) {
    const letter = await currentLetter(id);
    if (letter) recipients.add(recipientKey(letter.to));
  }
  for (const id of await db.getAllKeys('outbox')) {
    const letter = await currentLetter(id);
    if (letter && recipients.has(recipientKey(letter.to))) yield letter;
  }
}

async function sendDue(): Promise<void> {
  const db = await database();
  const update = (letter: Letter): Promise<void> =>
    commit(async (tx) => {
      const stored = await tx.objectStore('outbox').get(letter.id);
      if (stored) await tx.objectStore('outbox').put({ ...stored, ...letter });
    });
  await deliver(
    dueLetters(),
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
  scheduleOf('watchBin', emptyBin),
];
