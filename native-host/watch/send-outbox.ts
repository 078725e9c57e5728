import { setTimeout as sleep } from 'node:timers/promises';
import type { Alert, OutboxMessage } from '../../shared/delivery/message.ts';
import { deliver, type Outbox } from '../../shared/delivery/outbox.ts';
import { getOrCreate } from '../../shared/get-or-create.ts';
import { count } from '../../shared/text/format.ts';
import { explain } from '../files/system-error.ts';
import type { Mailer } from '../notify/mailer.ts';
import { hasLogin } from './login.ts';
import { watchIdOf } from './queue-alerts.ts';
import type { FileQueue } from './store/file-queue.ts';
import type { IdentifiedList } from './store/store-index.ts';
import { waitingMessages } from './waiting-messages.ts';

/**
 * Sends a list's messages and returns the problems. A feed is written even without alerts, so readers can subscribe.
 */
export async function sendOutbox(
  outbox: FileQueue<OutboxMessage>,
  list: IdentifiedList,
  signal: AbortSignal,
  warn: (text: string) => void,
): Promise<string[]> {
  const problems: string[] = [];
  const note = (error: unknown): void => void problems.push(explain(error));
  const feedsOf = (watches: IdentifiedList['watches']): string[] =>
    watches.flatMap(({ watch }) => watch.delivery?.feed ?? []);
  const feeds = feedsOf(list.watches.filter(({ watch }) => !watch.paused));
  const privateFeeds = new Set(feedsOf(list.watches.filter(hasLogin)));
  // A feed is written once, with all of its alerts.
  const forFeeds = new Map<string, OutboxMessage[]>(feeds.map((file) => [file, []]));
  const written = new Map<string, Promise<void>>();
  const writeFeed = (file: string): Promise<void> =>
    getOrCreate(written, file, async () => {
      const { addToFeed } = await import('../notify/feed-file.ts');
      const added = forFeeds.get(file) ?? [];
      // A watch that was removed may have had a login.
      const secret = privateFeeds.has(file) || added.some(({ id }) => list.removed.has(watchIdOf(id)));
      const alerts = added.map(({ alert }) => alert);
      await addToFeed(file, alerts, { secret });
    });

  async function* messages(): AsyncIterable<OutboxMessage> {
    for await (const message of waitingMessages(outbox, list, note, warn)) {
      if (signal.aborted) return;
      const { to } = message;
      if (to.kind !== 'feed') yield message;
      else getOrCreate(forFeeds, to.file, () => []).push(message);
    }
    for (const [file, waiting] of forFeeds) {
      if (waiting.length > 0) yield* waiting;
      else await writeFeed(file).catch(note);
    }
  }

  const waiting = await deliverFromHost(
    messages(),
    { remove: (message) => outbox.remove(message), update: (message) => outbox.put(message).catch(note) },
    (_alert, file) => writeFeed(file),
    signal,
  );
  for (const [error, messages] of waiting) {
    problems.push(`${error}\n  Kept for the next run: ${count(messages, 'alert')} in ${outbox.folder}`);
  }
  if (waiting.size > 0) {
    problems.push('To redirect a waiting alert, correct its address in the list. --discard-alerts gives them all up.');
  }
  return problems;
}

/** `deliver`, over one connection to the mail server. */
export function deliverFromHost(
  messages: AsyncIterable<OutboxMessage>,
  outbox: Outbox,
  feed: (alert: Alert, file: string) => Promise<unknown>,
  signal: AbortSignal,
): Promise<Map<string, number>> {
  let mailer: Promise<Mailer> | undefined;
  return deliver(messages, outbox, {
    async mail(alert, to): Promise<void> {
      mailer ??= import('../notify/mailer.ts').then((module) => module.openMailer());
      await (await mailer).send(alert, to);
    },
    feed,
    post: (url, init) => fetch(url, init),
    now: Date.now,
    sleep: (ms) => sleep(ms, undefined, { signal }),
  }).finally(async () => (await mailer?.catch(() => undefined))?.close());
}
