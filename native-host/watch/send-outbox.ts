import { setTimeout as sleep } from 'node:timers/promises';
import type { Alert, Letter } from '../../shared/delivery/letter.ts';
import { deliver } from '../../shared/delivery/outbox.ts';
import { getOrCreate } from '../../shared/get-or-create.ts';
import { count } from '../../shared/text/format.ts';
import { explain } from '../files/system-error.ts';
import type { Mailer } from '../notify/mailer.ts';
import { watchOfLetter } from './file-alerts.ts';
import { hasLogin } from './login.ts';
import type { Identified } from './store-index.ts';
import type { Tray } from './tray.ts';
import { waitingLetters } from './waiting-letters.ts';

/** Tries a list's letters, and says what went wrong. Feeds are written even with nothing to add, so readers find them. */
export async function sendOutbox(
  outbox: Tray<Letter>,
  list: Identified,
  signal: AbortSignal,
  warn: (text: string) => void,
): Promise<string[]> {
  const problems: string[] = [];
  const note = (error: unknown): void => void problems.push(explain(error));
  let mailer: Promise<Mailer> | undefined;
  const feedsOf = (watches: Identified['watches']): string[] =>
    watches.flatMap(({ watch }) => watch.delivery?.feed ?? []);
  const feeds = feedsOf(list.watches.filter(({ watch }) => !watch.paused));
  const privateFeeds = new Set(feedsOf(list.watches.filter(hasLogin)));
  // A feed is written once, with all of its alerts.
  const forFeeds = new Map<string, Letter[]>(feeds.map((file) => [file, []]));
  const written = new Map<string, Promise<void>>();
  const writeFeed = (file: string): Promise<void> =>
    getOrCreate(written, file, async () => {
      const { addToFeed } = await import('../notify/feed-file.ts');
      const added = forFeeds.get(file) ?? [];
      // A watch that was removed may have had a login.
      const secret = privateFeeds.has(file) || added.some(({ id }) => list.removed.has(watchOfLetter(id)));
      await addToFeed(
        file,
        added.map(({ alert }) => alert),
        { secret },
      );
    });

  async function* letters(): AsyncIterable<Letter> {
    for await (const letter of waitingLetters(outbox, list, note, warn)) {
      if (signal.aborted) return;
      const { to } = letter;
      if (to.kind !== 'feed') yield letter;
      else getOrCreate(forFeeds, to.file, () => []).push(letter);
    }
    for (const [file, waiting] of forFeeds) {
      if (waiting.length > 0) yield* waiting;
      else await writeFeed(file).catch(note);
    }
  }

  const waiting = await deliver(
    letters(),
    { remove: (letter) => outbox.remove(letter), update: (letter) => outbox.put(letter).catch(note) },
    {
      async mail(alert: Alert, to): Promise<void> {
        mailer ??= import('../notify/mailer.ts').then((module) => module.openMailer());
        await (await mailer).send(alert, to);
      },
      feed: (_alert, file) => writeFeed(file),
      post: (url, init) => fetch(url, init),
      now: Date.now,
      sleep: (ms) => sleep(ms, undefined, { signal }),
    },
  ).finally(async () => (await mailer?.catch(() => undefined))?.close());
  for (const [error, letters] of waiting) {
    problems.push(`${error}\n  Kept for the next run: ${count(letters, 'alert')} in ${outbox.folder}`);
  }
  if (waiting.size > 0) {
    problems.push('To redirect a waiting alert, correct its address in the list. --discard-alerts gives them all up.');
  }
  return problems;
}
