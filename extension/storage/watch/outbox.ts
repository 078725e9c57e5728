import { readdress, subscriptionsOf } from '../../../shared/watch/recipients.ts';
import type { WatchWithSecrets } from '../../../shared/watch/watch.ts';
import type { Transaction } from '../database.ts';
import { write } from './histories.ts';

/** Brings a watch's waiting letters in line with an edit: each follows a corrected address, or goes with a removed one. */
export async function readdressLetters(
  tx: Transaction,
  id: string,
  before: WatchWithSecrets,
  after: WatchWithSecrets,
): Promise<void> {
  const outbox = tx.objectStore('outbox');
  for (const letter of await outbox.index('watchId').getAll(id)) {
    const { recipients = subscriptionsOf(before).map(({ key }) => key) } = letter;
    const current = readdress({ ...letter, recipients }, subscriptionsOf(after));
    await (current ? outbox.put(current) : outbox.delete(letter.id));
  }
}

/** Without ids, it takes all. */
export async function discardLetters(ids?: readonly string[]): Promise<{ amount: number; undo(): Promise<unknown> }> {
  const letters = await write(async (tx) => {
    const outbox = tx.objectStore('outbox');
    const chosen = (await outbox.getAll()).filter(({ id }) => ids?.includes(id) ?? true);
    await Promise.all(chosen.map(({ id }) => outbox.delete(id)));
    return chosen;
  });
  const undo = (): Promise<unknown> =>
    write((tx) => Promise.all(letters.map((letter) => tx.objectStore('outbox').put(letter))));
  return { amount: letters.length, undo };
}
