import { join } from 'node:path';
import { FEED_NAME, type OutboxMessage } from '../../../shared/delivery/message.ts';
import { readdress, subscriptionsOf } from '../../../shared/watch/alerts/subscriptions.ts';
import { LIBRARY_FOLDER } from '../../files/folders.ts';
import { deliverFromHost } from '../send-outbox.ts';
import { changeRecord, readRecord, withSendingLock } from './record.ts';

/** Sends the messages of the reports that no browser has taken, each watch's oldest first. */
export function sendMessages(store: string, places: readonly string[], signal: AbortSignal): Promise<unknown> {
  let place = '';
  const replace = (id: string, by: OutboxMessage[]): Promise<void> =>
    changeRecord(store, place, (record) => ({
      ...record,
      reports: record.reports.map(({ report, ...kept }) => ({
        ...kept,
        report: { ...report, messages: report.messages.flatMap((message) => (message.id === id ? by : [message])) },
      })),
    }));

  /** Each is read just before it is sent, as its watch may have been edited or deleted. */
  async function* messages(): AsyncIterable<OutboxMessage> {
    for (place of places) {
      for (const tried = new Set<string>(); !signal.aborted; ) {
        const { copy, reports = [] } = (await readRecord(store, place)) ?? {};
        const waiting = reports.flatMap(({ report, isCollected }) => (isCollected ? [] : report.messages));
        const message = waiting.find(({ id }) => !tried.has(id));
        if (!copy || !message) break;
        tried.add(message.id);
        const current = readdress(message, subscriptionsOf(copy));
        if (current) yield current;
        else await replace(message.id, []);
      }
    }
  }

  return withSendingLock(store, 0, () =>
    deliverFromHost(
      messages(),
      { remove: ({ id }) => replace(id, []), update: (message) => replace(message.id, [message]) },
      // A browser never chooses a file.
      async (alert) => (await import('../../notify/feed-file.ts')).addToFeed(join(LIBRARY_FOLDER, FEED_NAME), [alert]),
      signal,
    ),
  );
}
