import type { Letter } from '../../../shared/delivery/letter.ts';
import { deliver } from '../../../shared/delivery/outbox.ts';
import type { Post } from '../../../shared/delivery/webhook.ts';
import { announce } from '../../storage/announce.ts';
import { database } from '../../storage/database.ts';
import { commit, WATCHES } from '../../storage/watch/histories.ts';
import { emptyBin } from '../../storage/watch/watches.ts';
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

/** One at a time, since a letter may hold a whole page. */
async function* dueLetters(): AsyncIterable<Letter> {
  const db = await database();
  for (const id of (await db.getAllKeysFromIndex('outbox', 'dueAt', untilNow())).sort()) {
    const letter = await db.get('outbox', id);
    if (letter) yield letter;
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
