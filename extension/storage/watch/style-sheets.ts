import { sha256 } from '../../../shared/sha256.ts';
import { database, keysStartingWith, type Transaction } from '../database.ts';
import type { SheetRow, SheetUse } from '../tables/style-sheets.ts';
import type { HistoryRow } from '../tables/watches.ts';
import { gunzip, gzip } from './gzip.ts';

type Versions = Pick<HistoryRow, 'id' | 'versions'>;

export async function packSheet(css: string): Promise<SheetRow> {
  const bytes = new TextEncoder().encode(css);
  return { hash: await sha256(bytes), gzip: await gzip(bytes) };
}

/** The kept style sheets of a version, by their addresses. */
export async function loadSheets(id: string, at: number): Promise<Map<string, SheetUse & { css: string }>> {
  const tx = (await database()).transaction(['sheetUses', 'styleSheets']);
  const uses = await tx.objectStore('sheetUses').getAll(keysStartingWith(id, at));
  const rows = await Promise.all(uses.map(({ hash }) => tx.objectStore('styleSheets').get(hash)));
  const sheets = await Promise.all(rows.map((row) => row && gunzip(row.gzip)));
  const decoder = new TextDecoder();
  return new Map(
    uses.flatMap((use, index) => (sheets[index] ? [[use.url, { ...use, css: decoder.decode(sheets[index]) }]] : [])),
  );
}

/**
 * A new version starts with the sheets of the one before, which it may replace, until its own have been fetched. With
 * `mayDiffer` they count as out of date.
 */
export async function inheritSheets(
  tx: Transaction,
  history: HistoryRow,
  at: number,
  mayDiffer: boolean,
): Promise<void> {
  const last = history.versions.at(-1);
  if (!last || !history.sheetBytes) return;
  const store = tx.objectStore('sheetUses');
  const uses = await store.getAll(keysStartingWith(history.id, last.at));
  await Promise.all(uses.map((use) => store.put({ ...use, at, ...(mayDiffer && { fetchedAt: 0 }) })));
}

/** Makes `uses` the sheets of a version. `rows` holds those of them that may not be stored yet. */
export async function replaceSheets(
  tx: Transaction,
  [id, at]: [id: string, at: number],
  uses: readonly SheetUse[],
  rows: readonly SheetRow[],
): Promise<void> {
  const [useStore, sheetStore] = [tx.objectStore('sheetUses'), tx.objectStore('styleSheets')];
  const earlier = await useStore.getAll(keysStartingWith(id, at));
  await useStore.delete(keysStartingWith(id, at));
  for (const row of rows) if (!(await sheetStore.getKey(row.hash))) await sheetStore.put(row);
  await Promise.all(uses.map((use) => useStore.put(use)));
  await deleteUnused(tx, earlier);
}

/**
 * Frees the sheets of the versions that a history no longer has, and then of its oldest ones until the rest fit in
 * `room` bytes. Gives the size of the rest.
 */
export async function fitSheets(tx: Transaction, { id, versions }: Versions, room = Infinity): Promise<number> {
  const store = tx.objectStore('sheetUses');
  const times = new Set(versions.map(({ at }) => at));
  const kept = new Set<string>();
  const freed: SheetUse[] = [];
  let bytes = 0;
  for (const use of (await store.getAll(keysStartingWith(id))).reverse()) {
    const size = kept.has(use.hash) ? 0 : use.size;
    if (times.has(use.at) && bytes + size <= room) {
      kept.add(use.hash);
      bytes += size;
    } else freed.push(use);
  }
  await Promise.all(freed.map(({ at, url }) => store.delete([id, at, url])));
  await deleteUnused(tx, freed);
  return bytes;
}

async function deleteUnused(tx: Transaction, freed: readonly SheetUse[]): Promise<void> {
  for (const hash of new Set(freed.map((use) => use.hash))) {
    if (!(await tx.objectStore('sheetUses').index('hash').getKey(hash)))
      await tx.objectStore('styleSheets').delete(hash);
  }
}
