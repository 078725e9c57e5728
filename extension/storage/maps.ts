// The map of each Stalker tab, so that it outlasts a reload.
import type { MapPage } from '../../shared/map/site-map.ts';
import { database, inTransaction, keysStartingWith, type Transaction } from './database.ts';
import type { MapRow } from './tables/maps.ts';

export interface StoredMap extends Omit<MapRow, 'id' | 'savedAt'> {
  readonly pages: readonly MapPage[];
}

const STORES = ['maps', 'mapChunks'] as const;
const KEPT_MAPS = 5;
/** A growing map changes in few places, so it is stored in chunks of this many pages. */
const CHUNK_PAGES = 100;

async function newestFirst(maps: { getAll(): Promise<MapRow[]> }): Promise<MapRow[]> {
  return (await maps.getAll()).sort((a, b) => b.savedAt - a.savedAt);
}

/** The map with this `id`, or else the one that was saved last. */
export async function loadMap(id: string | null): Promise<(StoredMap & MapRow) | undefined> {
  const tx = (await database()).transaction(STORES);
  const maps = tx.objectStore('maps');
  const row = (id && (await maps.get(id))) || (await newestFirst(maps))[0];
  if (!row) return undefined;
  return {
    ...row,
    pages: (await tx.objectStore('mapChunks').getAll(keysStartingWith(row.id))).flatMap(({ pages }) => pages),
  };
}

function remove(tx: Transaction, id: string): Promise<unknown> {
  return Promise.all([tx.objectStore('maps').delete(id), tx.objectStore('mapChunks').delete(keysStartingWith(id))]);
}

export function deleteMap(id: string): Promise<unknown> {
  return inTransaction(STORES, (tx) => remove(tx, id));
}

/** Writes the pages that differ from `saved`, which are those last saved under this `id`. The oldest maps go. */
export function storeMap(id: string, { pages, ...row }: StoredMap, saved: readonly MapPage[]): Promise<void> {
  return inTransaction(STORES, async (tx) => {
    const [maps, chunks] = [tx.objectStore('maps'), tx.objectStore('mapChunks')];
    const isNew = !(await maps.getKey(id));
    if (isNew) for (const old of (await newestFirst(maps)).slice(KEPT_MAPS - 1)) await remove(tx, old.id);
    for (let offset = 0; offset < pages.length; offset += CHUNK_PAGES) {
      const chunk = pages.slice(offset, offset + CHUNK_PAGES);
      // One at a time, so that copying a large map does not stall the screen.
      if (isNew || chunk.some((page, place) => page !== saved[offset + place]))
        await chunks.put({ map: id, offset, pages: chunk });
    }
    await maps.put({ ...row, id, savedAt: Date.now() });
  });
}
