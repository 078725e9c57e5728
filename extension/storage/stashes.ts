import { linkAddress } from '../../shared/stash/saved-link.ts';
import { type LinkToStash, type Stash, type StashMember, withLinks } from '../../shared/stash/stash.ts';
import { Trouble } from '../../shared/trouble.ts';
import { announce } from './announce.ts';
import { database, inTransaction, type Transaction } from './database.ts';
import type { StoredStash } from './tables/stashes.ts';

export const FIRST_STASH_NAME = 'My stash';

/** The stash with this `id`, or a new one of this `name`. With neither, the one used last, or else a new one. */
export interface StashChoice {
  readonly id?: string;
  readonly name?: string;
}

export interface AddedLinks {
  readonly stash: Pick<StoredStash, 'id' | 'name'>;
  /** The addresses that were not there before. */
  readonly urls: string[];
}

const STORES = ['stashes', 'stashOutlinks'] as const;

const outlinksOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);
const deletedTrouble = (): Trouble => new Trouble('no-stash', 'That stash has been deleted.');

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

/** Reads and writes in one transaction, so that edits from two tabs both count. */
async function writing<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  const result = await inTransaction(STORES, work);
  announce('stashes');
  return result;
}

/** A new stash, or a deleted one put back. Gives its id. */
export function putStash(stash: Stash | StoredStash): Promise<string> {
  return writing((tx) => tx.objectStore('stashes').put('id' in stash ? stash : newRow(stash)));
}

async function changeRow(tx: Transaction, id: string, change: (stash: StoredStash) => Partial<Stash>): Promise<void> {
  const stash = await tx.objectStore('stashes').get(id);
  if (!stash) throw deletedTrouble();
  await tx.objectStore('stashes').put({ ...stash, ...change(stash) });
}

export function renameStash(id: string, name: string): Promise<void> {
  return writing((tx) => changeRow(tx, id, () => ({ name })));
}

export function changeMembers(id: string, change: (members: StashMember[]) => StashMember[]): Promise<void> {
  return writing((tx) => changeRow(tx, id, ({ members }) => ({ members: change(members) })));
}

export function addToStash({ id, name }: StashChoice, newLinks: readonly LinkToStash[]): Promise<AddedLinks> {
  return writing(async (tx) => {
    const [stashes, outlinks] = [tx.objectStore('stashes'), tx.objectStore('stashOutlinks')];
    const latest = id || name !== undefined ? undefined : lastUsed(await stashes.getAll());
    const stash = id ? await stashes.get(id) : (latest ?? newRow({ name: name ?? '', members: [] }));
    if (!stash) throw deletedTrouble();
    const members = withLinks(stash.members, newLinks, await outlinks.getAll(outlinksOf(stash.id)));
    await Promise.all([
      stashes.put({ ...stash, members, usedAt: Date.now() }),
      ...newLinks.map(({ url, links = [] }) => {
        return links.length > 0 && outlinks.put({ stash: stash.id, url: linkAddress(url) ?? '', links: [...links] });
      }),
    ]);
    return {
      stash: { id: stash.id, name: stash.name },
      urls: members.slice(stash.members.length).map(({ url }) => url),
    };
  });
}

export function removeFromStash(id: string, urls: readonly string[]): Promise<void> {
  const unwanted = new Set(urls);
  return writing(async (tx) => {
    await changeRow(tx, id, ({ members }) => ({ members: members.filter(({ url }) => !unwanted.has(url)) }));
    await Promise.all(urls.map((url) => tx.objectStore('stashOutlinks').delete([id, url])));
  });
}

/** Gives the stash as it was, for Undo. */
export function deleteStash(id: string): Promise<StoredStash | undefined> {
  return writing(async (tx) => {
    const stash = await tx.objectStore('stashes').get(id);
    await Promise.all([tx.objectStore('stashes').delete(id), tx.objectStore('stashOutlinks').delete(outlinksOf(id))]);
    return stash;
  });
}
