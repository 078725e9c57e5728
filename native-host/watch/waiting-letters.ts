import { resolve } from 'node:path';
import type { Letter } from '../../shared/delivery/letter.ts';
import { describeRecipient } from '../../shared/delivery/recipient.ts';
import { headlineOf } from '../../shared/delivery/wording.ts';
import { readdress, subscriptionsOf } from '../../shared/watch/recipients.ts';
import { explain } from '../files/system-error.ts';
import { watchOfLetter } from './file-alerts.ts';
import type { Identified } from './store-index.ts';
import type { Tray } from './tray.ts';

export async function discardWaiting(
  outbox: Tray<Letter>,
  { foreign }: Identified,
  warn: (text: string) => void,
): Promise<number> {
  let amount = 0;
  for await (const letter of outbox.items((error) => warn(explain(error)))) {
    if (foreign.has(watchOfLetter(letter.id))) continue;
    await outbox.remove(letter);
    amount++;
  }
  return amount;
}

/** A list's letters, the oldest first and addressed as the list now says. Those to removed recipients are discarded. */
export async function* waitingLetters(
  outbox: Tray<Letter>,
  { watches, removed, foreign }: Identified,
  onUnreadable: (error: unknown) => void,
  warn: (text: string) => void,
): AsyncIterable<Letter> {
  // A letter may hold a whole page, so only its time is kept for sorting.
  const queue: { id: string; at: number }[] = [];
  for await (const { id, alert } of outbox.items(onUnreadable)) {
    if (!foreign.has(watchOfLetter(id))) queue.push({ id, at: alert.at });
  }
  if (queue.length === 0) return;
  queue.sort((a, b) => a.at - b.at || a.id.localeCompare(b.id, 'en', { numeric: true }));
  const byId = new Map(watches.map((listed) => [listed.id, listed]));

  /** Its watch is gone or has become another, so it goes only to a recipient that the list still has. */
  function readdressOrphan(letter: Letter): Letter | undefined {
    const samePage = watches.filter(({ watch }) => watch.url === letter.alert.url);
    const subscriptions = (samePage.length > 0 ? samePage : watches).flatMap(subscriptionsOf);
    const kept = readdress({ ...letter, recipients: undefined }, subscriptions);
    return kept && { ...kept, recipients: letter.recipients };
  }

  for (const { id } of queue) {
    const letter = outbox.read(id);
    // The first release stored a feed's path as the working folder saw it.
    if (letter.to.kind === 'feed') letter.to.file = resolve(letter.to.file);
    const listed = byId.get(watchOfLetter(id));
    const current = listed ? readdress(letter, subscriptionsOf(listed)) : readdressOrphan(letter);
    if (current) yield current;
    // An unknown watch may be of another list, which has not run since the first release.
    else if (listed || removed.has(watchOfLetter(id))) {
      await outbox.remove(letter);
      warn(`"${headlineOf(letter.alert)}" is not sent to ${describeRecipient(letter.to)}, which left the list.`);
    }
  }
}
