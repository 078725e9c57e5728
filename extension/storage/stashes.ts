import { linkAddress } from '../../shared/stash/saved-link.ts';
import { type Find, type Member, type Stash, withFinds } from '../../shared/stash/stash.ts';
import { Trouble } from '../../shared/trouble.ts';
import { announce } from './announce.ts';
import { database } from './database.ts';
import type { StoredStash } from './tables/stashes.ts';

export const FIRST_STASH_NAME = 'My stash';

/** The stash with this `id`, or a new one of this `name`. With neither, the one used last, or else a new one. */
export interface StashChoice {
  readonly id?: string;
  readonly name?: string;
}

export interface Added {
  readonly stash: Pick<StoredStash, 'id' | 'name'>;
  /** The addresses that were not there before. */
  readonly urls: string[];
}

const outlinksOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);
const gone = (): Trouble => new Trouble('no-stash', 'That stash has been deleted.');

/** By name. */
export async function allStashes(): Promise<StoredStash[]> {
  const stashes = await (await database()).getAll('stashes');
  return stashes.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
}

export function lastUsed(stashes: readonly StoredStash[]): StoredStash | undefined {
  return stashes.toSorted((a, b) => b.usedAt - a.usedAt)[0];
}

function newRow({ name, members }: Stash): StoredStash {
  return { id: crypto.randomUUID(), name: name.trim() || FIRST_STASH_NAME, members, usedAt: Date.now() };
}

/** A new stash, or a deleted one put back. Gives its id. */
export async function putStash(stash: Stash | StoredStash): Promise<string> {
  const id = await (await database()).put('stashes', 'id' in stash ? stash : newRow(stash));
  announce('stashes');
  return id;
}

/** Reads and writes in one transaction, so that edits from two tabs both count. */
export async function changeStash(id: string, change: (stash: StoredStash) => Partial<Stash>): Promise<void> {
  const { store, done } = (await database()).transaction('stashes', 'readwrite');
  const stash = await store.get(id);
  if (!stash) throw gone();
  await Promise.all([store.put({ ...stash, ...change(stash) }), done]);
  announce('stashes');
}

export function changeMembers(id: string, change: (members: Member[]) => Member[]): Promise<void> {
  return changeStash(id, ({ members }) => ({ members: change(members) }));
}

export async function addToStash({ id, name }: StashChoice, finds: readonly Find[]): Promise<Added> {
  const transaction = (await database()).transaction(['stashes', 'stashOutlinks'], 'readwrite');
  const [stashes, outlinks] = [transaction.objectStore('stashes'), transaction.objectStore('stashOutlinks')];
  const latest = id || name !== undefined ? undefined : lastUsed(await stashes.getAll());
  const stash = id ? await stashes.get(id) : (latest ?? newRow({ name: name ?? '', members: [] }));
  if (!stash) throw gone();
  const members = withFinds(stash.members, finds, await outlinks.getAll(outlinksOf(stash.id)));
  await Promise.all([
    stashes.put({ ...stash, members, usedAt: Date.now() }),
    ...finds.map(({ url, links = [] }) => {
      return links.length > 0 && outlinks.put({ stash: stash.id, url: linkAddress(url) ?? '', links: [...links] });
    }),
    transaction.done,
  ]);
  announce('stashes');
  return { stash: { id: stash.id, name: stash.name }, urls: members.slice(stash.members.length).map(({ url }) => url) };
}

export async function removeFromStash(id: string, urls: readonly string[]): Promise<void> {
  const unwanted = new Set(urls);
  await changeMembers(id, (members) => members.filter(({ url }) => !unwanted.has(url)));
  const { store, done } = (await database()).transaction('stashOutlinks', 'readwrite');
  await Promise.all([...urls.map((url) => store.delete([id, url])), done]);
}

/** Gives the stash as it was, for Undo. */
export async function deleteStash(id: string): Promise<StoredStash | undefined> {
  const transaction = (await database()).transaction(['stashes', 'stashOutlinks'], 'readwrite');
  const [stash] = await Promise.all([
    transaction.objectStore('stashes').get(id),
    transaction.objectStore('stashes').delete(id),
    transaction.objectStore('stashOutlinks').delete(outlinksOf(id)),
    transaction.done,
  ]);
  announce('stashes');
  return stash;
}
