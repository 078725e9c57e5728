import { readdress, subscriptionsOf } from '../../../shared/watch/alerts/subscriptions.ts';
import type { WatchWithSecrets } from '../../../shared/watch/watch.ts';
import type { Transaction } from '../database.ts';
import { write } from './histories.ts';

/**
 * Updates a watch's waiting messages after an edit: they go to a corrected address, and are deleted with a removed one.
 */
export async function readdressMessages(
  tx: Transaction,
  id: string,
  before: WatchWithSecrets,
  after: WatchWithSecrets,
): Promise<void> {
  const outbox = tx.objectStore('outbox');
  for (const message of await outbox.index('watchId').getAll(id)) {
    const { recipients = subscriptionsOf(before).map(({ key }) => key) } = message;
    const current = readdress({ ...message, recipients }, subscriptionsOf(after));
    await (current ? outbox.put(current) : outbox.delete(message.id));
  }
}

/** Without `ids`, it discards all messages. */
export async function discardMessages(ids?: readonly string[]): Promise<{ amount: number; undo(): Promise<unknown> }> {
  const messages = await write(async (tx) => {
    const outbox = tx.objectStore('outbox');
    const chosen = (await outbox.getAll()).filter(({ id }) => ids?.includes(id) ?? true);
    await Promise.all(chosen.map(({ id }) => outbox.delete(id)));
    return chosen;
  });
  const undo = (): Promise<unknown> =>
    write((tx) => Promise.all(messages.map((message) => tx.objectStore('outbox').put(message))));
  return { amount: messages.length, undo };
}
