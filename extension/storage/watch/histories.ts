import {
  type HistoryCap,
  lastChangeOf,
  roomForSheets,
  totalSize,
  trimHistory,
  type WatchHistory,
} from '../../../shared/watch/history.ts';
import { announce } from '../announce.ts';
import { database, inTransaction, type Transaction } from '../database.ts';
import type { HistoryRow, WatchRow } from '../tables/watches.ts';
import { fitSheets } from './style-sheets.ts';

/** The topic under which changes to watches, histories and the outbox are announced. */
export const WATCHES = 'watches';

const STORES = [
  'watches',
  'watchSecrets',
  'histories',
  'snapshots',
  'readings',
  'outbox',
  'watchBin',
  'handOvers',
  'styleSheets',
  'sheetUses',
] as const;

/** One transaction over all that is stored about watches. */
export function commit<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  return inTransaction(STORES, work);
}

/** `commit`, and then tells every screen. `ids` are the watches that it touches, where they are known. */
export async function write<Result>(
  work: (tx: Transaction) => Promise<Result>,
  ids?: readonly string[],
): Promise<Result> {
  const result = await commit(work);
  announce(WATCHES, ids);
  return result;
}

/** One `write` that does `work` for each of some watches. */
export function writeEach(
  ids: readonly string[],
  work: (tx: Transaction, id: string) => Promise<unknown>,
): Promise<unknown> {
  return write((tx) => Promise.all(ids.map((id) => work(tx, id))), ids);
}

/** Stores `next`, and deletes the snapshots and style sheets of the versions that only `previous` had. */
export async function putHistory(tx: Transaction, next: HistoryRow, previous?: WatchHistory): Promise<void> {
  const changedAt = lastChangeOf(next)?.at;
  const unreadAt = changedAt !== undefined && changedAt > next.readAt ? changedAt : undefined;
  const dropped = previous?.versions.filter((old) => !next.versions.some(({ at }) => at === old.at)) ?? [];
  const sheetBytes = next.sheetBytes && dropped.length > 0 ? await fitSheets(tx, next) : next.sheetBytes;
  await Promise.all([
    tx.objectStore('histories').put({ ...next, sheetBytes, changedAt, unreadAt }),
    ...dropped.map(({ at }) => tx.objectStore('snapshots').delete([next.id, at])),
  ]);
}

export function changeHistories(
  ids: readonly string[],
  change: (history: HistoryRow) => Partial<HistoryRow>,
): Promise<unknown> {
  return writeEach(ids, async (tx, id) => {
    const history = await tx.objectStore('histories').get(id);
    if (history) await putHistory(tx, { ...history, ...change(history) }, history);
  });
}

export function trimHistories(ids: readonly string[], cap: HistoryCap): Promise<unknown> {
  return writeEach(ids, async (tx, id) => {
    const history = await tx.objectStore('histories').get(id);
    if (!history) return;
    const next = { ...history, ...trimHistory(history, cap) };
    await putHistory(tx, { ...next, sheetBytes: await fitSheets(tx, next, roomForSheets(next, cap)) }, history);
  });
}

export async function getHistory(id: string): Promise<HistoryRow | undefined> {
  return (await database()).get('histories', id);
}

export async function countUnread(): Promise<number> {
  return (await database()).countFromIndex('histories', 'unreadAt');
}

export interface WatchWithHistory {
  readonly row: WatchRow;
  readonly history: HistoryRow;
}

/** The watches that changed last, the newest first. */
export async function latestChanges(index: 'changedAt' | 'unreadAt', most: number): Promise<WatchWithHistory[]> {
  const tx = (await database()).transaction(['histories', 'watches']);
  const histories: HistoryRow[] = [];
  for await (const { value } of tx.objectStore('histories').index(index).iterate(null, 'prev')) {
    if (histories.push(value) === most) break;
  }
  const rows = await Promise.all(histories.map(({ id }) => tx.objectStore('watches').get(id)));
  return histories.flatMap((history, at) => (rows[at] ? [{ row: rows[at], history }] : []));
}

export function storedBytes({ versions, visitSize = 0, sheetBytes = 0 }: HistoryRow): number {
  return totalSize(versions) + visitSize + sheetBytes;
}
