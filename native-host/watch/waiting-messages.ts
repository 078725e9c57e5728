import { resolve } from 'node:path';
import { headlineOf } from '../../shared/delivery/alert-text.ts';
import { describeRecipient, type OutboxMessage } from '../../shared/delivery/message.ts';
import { readdress, subscriptionsOf } from '../../shared/watch/alerts/subscriptions.ts';
import { explain } from '../files/system-error.ts';
import { watchIdOf } from './queue-alerts.ts';
import type { FileQueue } from './store/file-queue.ts';
import type { IdentifiedList } from './store/store-index.ts';

export async function discardWaiting(
  outbox: FileQueue<OutboxMessage>,
  { ofOtherLists }: IdentifiedList,
  warn: (text: string) => void,
): Promise<number> {
  let amount = 0;
  for await (const message of outbox.items((error) => warn(explain(error)))) {
    if (ofOtherLists.has(watchIdOf(message.id))) continue;
    await outbox.remove(message);
    amount++;
  }
  return amount;
}

/** A list's messages, the oldest first and addressed as the list now says. Those to removed recipients are discarded. */
export async function* waitingMessages(
  outbox: FileQueue<OutboxMessage>,
  { watches, removed, ofOtherLists }: IdentifiedList,
  onUnreadable: (error: unknown) => void,
  warn: (text: string) => void,
): AsyncIterable<OutboxMessage> {
  // A message may hold a whole page, so only its time is kept for sorting.
  const queue: { id: string; at: number }[] = [];
  for await (const { id, alert } of outbox.items(onUnreadable)) {
    if (!ofOtherLists.has(watchIdOf(id))) queue.push({ id, at: alert.at });
  }
  if (queue.length === 0) return;
  queue.sort((a, b) => a.at - b.at || a.id.localeCompare(b.id, 'en', { numeric: true }));
  const byId = new Map(watches.map((listed) => [listed.id, listed]));

  /** A message whose watch was removed or replaced goes only to a recipient that the list still has. */
  function readdressOrphan(message: OutboxMessage): OutboxMessage | undefined {
    const samePage = watches.filter(({ watch }) => watch.url === message.alert.url);
    const subscriptions = (samePage.length > 0 ? samePage : watches).flatMap(subscriptionsOf);
    const kept = readdress({ ...message, recipients: undefined }, subscriptions);
    return kept && { ...kept, recipients: message.recipients };
  }

  for (const { id } of queue) {
    const message = outbox.read(id);
    // The first release stored a feed's path relative to the working folder.
    if (message.to.kind === 'feed') message.to.file = resolve(message.to.file);
    const listed = byId.get(watchIdOf(id));
    const current = listed ? readdress(message, subscriptionsOf(listed)) : readdressOrphan(message);
    if (current) yield current;
    // An unknown watch may be of another list, which has not run since the first release.
    else if (listed || removed.has(watchIdOf(id))) {
      await outbox.remove(message);
      warn(`"${headlineOf(message.alert)}" is not sent to ${describeRecipient(message.to)}, which left the list.`);
    }
  }
}
