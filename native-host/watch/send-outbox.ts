import type { Alert, Letter } from '../../shared/delivery/letter.ts';
import { deliver } from '../../shared/delivery/outbox.ts';
import { remembered } from '../../shared/remembered.ts';
import { count } from '../../shared/text/format.ts';
import { explain } from '../files/system-error.ts';
import type { Mailer } from '../notify/mailer.ts';
import type { Tray } from './tray.ts';

/** Tries every letter, and says what went wrong. `feeds` are written even with nothing to add, so readers find them. */
export async function sendOutbox(
  outbox: Tray<Letter>,
  feeds: Iterable<string>,
  signal: AbortSignal,
): Promise<string[]> {
  const problems: string[] = [];
  const note = (error: unknown): void => void problems.push(explain(error));
  let mailer: Promise<Mailer> | undefined;
  // A feed is written once, with all of its alerts.
  const forFeeds = new Map<string, Letter[]>([...feeds].map((file) => [file, []]));
  const written = new Map<string, Promise<void>>();
  const writeFeed = (file: string): Promise<void> =>
    remembered(written, file, async () => {
      const { addToFeed } = await import('../notify/feed-file.ts');
      await addToFeed(file, forFeeds.get(file)?.map(({ alert }) => alert) ?? []);
    });

  async function* letters(): AsyncIterable<Letter> {
    for await (const letter of outbox.items(note)) {
      if (signal.aborted) return;
      const { to } = letter;
      if (to.kind !== 'feed') yield letter;
      else remembered(forFeeds, to.file, () => []).push(letter);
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
    },
  ).finally(async () => (await mailer?.catch(() => undefined))?.close());
  for (const [error, letters] of waiting) {
    problems.push(`${error}\n  Kept for the next run: ${count(letters, 'alert')} in ${outbox.folder}`);
  }
  return problems;
}
