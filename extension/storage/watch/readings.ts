import type { Reading } from '../../../shared/watch/price/reading.ts';
import { MOST_READINGS, withReading } from '../../../shared/watch/price/reading-history.ts';
import { database, keysStartingWith, type Transaction } from '../database.ts';
import type { ReadingRow } from '../tables/readings.ts';

/** Only a reading that differs from the last is stored, so a steady price takes no room. */
export async function addReading(tx: Transaction, id: string, at: number, reading: Reading): Promise<void> {
  const store = tx.objectStore('readings');
  const last = (await store.openCursor(keysStartingWith(id), 'prev'))?.value;
  const added = withReading(last ? [last] : [], reading, at).at(-1);
  if (!added || added === last) return;
  await store.put({ ...added, id });
  const newestDropped = await (await store.openKeyCursor(keysStartingWith(id), 'prev'))?.advance(MOST_READINGS);
  if (newestDropped) await store.delete(IDBKeyRange.bound([id, 0], newestDropped.key));
}

/** The oldest first. */
export async function allReadings(id: string): Promise<ReadingRow[]> {
  return (await database()).getAll('readings', keysStartingWith(id));
}

/** The last `most` readings, the oldest first. The earlier ones are not loaded. */
export async function latestReadings(id: string, most: number): Promise<ReadingRow[]> {
  const { store } = (await database()).transaction('readings');
  const first = await (await store.openKeyCursor(keysStartingWith(id), 'prev'))?.advance(most - 1);
  return store.getAll(first ? IDBKeyRange.bound(first.key, [id, Infinity]) : keysStartingWith(id));
}
