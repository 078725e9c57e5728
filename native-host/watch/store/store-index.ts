import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { digest } from '../../files/digest.ts';
import { DATA_FOLDER } from '../../files/folders.ts';
import { namesIn } from '../../files/paths.ts';
import { readStoredFile, writeStoredFile } from '../../files/stored-file.ts';
import { ifMissing } from '../../files/system-error.ts';
import type { ListedWatch, LoadedEntry, LoadedList } from '../list/list-file.ts';
import {
  type IndexedWatch,
  indexedWatchSchema,
  isUnedited,
  matchWatches,
  traitsOf,
  type WatchIdentity,
} from './identity.ts';
import type { WatchStore } from './store.ts';

const listSchema = v.object({ path: v.string(), watches: v.array(indexedWatchSchema) });
type IndexedList = v.InferOutput<typeof listSchema>;

/** Which lists use a store, and which of its files belong to which of their watches. */
const FORMAT = { name: 'sitewake-watch-index', version: 1, schema: v.object({ lists: v.array(listSchema) }) };
const indexIn = (folder: string): string => join(folder, 'index.json');

async function listsIn(folder: string): Promise<IndexedList[]> {
  return (await readStoredFile(FORMAT, indexIn(folder)))?.lists ?? [];
}

/** Finds the list's old place after a move: its file is gone, and at least half of its watches match these entries. */
function findMoved<Known extends IndexedList>(
  lists: readonly Known[],
  entries: readonly WatchIdentity[],
): Known | undefined {
  const candidates = lists
    .filter(({ path }) => !existsSync(path))
    .map((list) => {
      const watches = list.watches.filter(({ removed }) => !removed);
      return { list, size: watches.length, shared: matchWatches(entries, watches).filter(Boolean).length };
    });
  return candidates.filter(({ size, shared }) => shared * 2 >= size).sort((a, b) => b.shared - a.shared)[0]?.list;
}

/** The store used without `--store`. It is named after the list's path, and is renamed when the list has moved. */
export async function defaultStore({ path, entries }: LoadedList): Promise<string> {
  const stores = join(DATA_FOLDER, 'watch');
  const own = join(stores, digest(path));
  if (existsSync(own)) return own;
  const lists: (IndexedList & { folder: string })[] = [];
  for (const name of await namesIn(stores)) {
    const folder = join(stores, name);
    // The damaged store of another list must not stop this one.
    const [only, ...others] = await listsIn(folder).catch(() => []);
    if (only && others.length === 0) lists.push({ ...only, folder });
  }
  const moved = findMoved(lists, entries.map(traitsOf));
  if (moved) await rename(moved.folder, own).catch(ifMissing);
  return own;
}

export interface IdentifiedList {
  /** The list's entries, paused ones too. */
  readonly watches: readonly ListedWatch[];
  /** The ids of the watches that it used to have. */
  readonly removed: ReadonlySet<string>;
  /** The ids of the watches of other lists. */
  readonly ofOtherLists: ReadonlySet<string>;
}

/** Gives each entry the id of its files in the store. New ids are saved in the index before any file is written. */
export async function assignIds({ path, entries }: LoadedList, store: WatchStore): Promise<IdentifiedList> {
  const lists = await listsIn(store.folder);
  const traits = entries.map(traitsOf);
  const before = lists.find((each) => each.path === path) ?? findMoved(lists, traits);
  const others = lists.filter((each) => each !== before);
  const ofOtherLists = others.flatMap(({ watches }) => watches);
  let indexed = before?.watches ?? [];
  if (before?.path !== path || !isUnedited(traits, indexed)) {
    indexed = await reindex(entries, traits, before?.watches, ofOtherLists, store);
    await writeStoredFile(FORMAT, indexIn(store.folder), { lists: [...others, { path, watches: indexed }] });
  }
  const ids = indexed.map(({ id }) => id);
  return {
    watches: entries.map((entry, index) => Object.assign(entry, { id: ids[index] as string })),
    removed: new Set(ids.slice(entries.length)),
    ofOtherLists: new Set(ofOtherLists.map(({ id }) => id)),
  };
}

/** Gives an indexed watch for each entry, in their order, and then the watches that the list no longer has. */
async function reindex(
  entries: readonly LoadedEntry[],
  traits: readonly WatchIdentity[],
  before: readonly IndexedWatch[] | undefined,
  ofOtherLists: readonly IndexedWatch[],
  store: WatchStore,
): Promise<IndexedWatch[]> {
  const matches = matchWatches(traits, before ?? []);
  // A new list may be a copy of another in this store, so it starts from that list's baselines.
  const sources = before ? [] : matchWatches(traits, ofOtherLists);
  const taken = new Set([...(before ?? []), ...ofOtherLists].map(({ id }) => id));
  const indexed: IndexedWatch[] = [];
  for (const [index, { positionId }] of entries.entries()) {
    let id = matches[index]?.id;
    if (!id) {
      // The first release named files by position. Once a list is indexed, such a file may be another watch's.
      const isOwn = !taken.has(positionId) && !(before && store.hasRecord(positionId));
      id = isOwn ? positionId : positionId.replace(/[\da-f]+$/, digest(crypto.randomUUID()));
      const source = sources[index];
      if (source && !isOwn && !source.removed) await store.copyRecord(source.id, id);
    }
    indexed.push({ ...(traits[index] as WatchIdentity), id });
  }
  const matched = new Set(matches);
  return [...indexed, ...(before ?? []).flatMap((watch) => (matched.has(watch) ? [] : { ...watch, removed: true }))];
}
