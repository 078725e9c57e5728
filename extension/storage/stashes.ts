import { linkAddress } from '../../shared/stash/saved-link.ts';
import { type LinkToStash, type Stash, type StashMember, withNewMembers } from '../../shared/stash/stash.ts';
import { Trouble } from '../../shared/trouble.ts';
import { announce } from './announce.ts';
import { database, inTransaction, keysStartingWith, type Transaction } from './database.ts';
import type { StoredStash } from './tables/stashes.ts';

export const FIRST_STASH_NAME = 'My stash';

/** The stash with this `id`, or the one of this `name`, which is made if there is none. With neither, the one used last, or else a new one. */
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

const deletedTrouble = (): Trouble => new Trouble('no-stash', 'That stash has been deleted.');

/** By name. */
export async function allStashes(): Promise<StoredStash[]> {
  const stashes = await (await database()).getAll('stashes');
  return stashes.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
}

export function lastUsed(stashes: readonly StoredStash[]): StoredStash | undefined {
  return stashes.toSorted((a, b) => b.usedAt - a.usedAt)[0];
}

const cleanName = (name: string): string => name.trim() || FIRST_STASH_NAME;

export function stashNamed(stashes: readonly StoredStash[], name: string): StoredStash | undefined {
  return stashes.find((stash) => stash.name.toLowerCase() === cleanName(name).toLowerCase());
}

/** Stashes are told apart by name alone, in menus and in files. */
async function refuseTakenName(tx: Transaction, name: string, ownId?: string): Promise<void> {
  const others = (await tx.objectStore('stashes').getAll()).filter(({ id }) => id !== ownId);
  const taken = stashNamed(others, name);
  if (taken) throw new Trouble('invalid', `There is already a stash called ${taken.name}. Choose another name.`);
}

function newRow({ name, members }: Stash): StoredStash {
  return { id: crypto.randomUUID(), name: cleanName(name), members, usedAt: Date.now() };
}

/** Reads and writes in one transaction, so that edits from two tabs both count. */
async function writeStashes<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  const result = await inTransaction(STORES, work);
  announce('stashes');
  return result;
}

/** Gives the new stash's id. */
export function createStash(stash: Stash): Promise<string> {
  return writeStashes(async (tx) => {
    await refuseTakenName(tx, stash.name);
    return tx.objectStore('stashes').put(newRow(stash));
  });
}

/** Puts a deleted stash back. If its name has been taken since, it gets a number. */
export function undeleteStash(stash: StoredStash): Promise<string> {
  return writeStashes(async (tx) => {
    const others = (await tx.objectStore('stashes').getAll()).filter(({ id }) => id !== stash.id);
    let { name } = stash;
    for (let number = 2; stashNamed(others, name); number++) name = `${stash.name} ${number}`;
    return tx.objectStore('stashes').put({ ...stash, name });
  });
}

async function changeRow(tx: Transaction, id: string, change: (stash: StoredStash) => Partial<Stash>): Promise<void> {
  const stash = await tx.objectStore('stashes').get(id);
  if (!stash) throw deletedTrouble();
  await tx.objectStore('stashes').put({ ...stash, ...change(stash) });
}

export function renameStash(id: string, name: string): Promise<void> {
  return writeStashes(async (tx) => {
    await refuseTakenName(tx, name, id);
    await changeRow(tx, id, () => ({ name }));
  });
}

export function changeMembers(id: string, change: (members: StashMember[]) => StashMember[]): Promise<void> {
  return writeStashes((tx) => changeRow(tx, id, ({ members }) => ({ members: change(members) })));
}

export function addToStash({ id, name }: StashChoice, newLinks: readonly LinkToStash[]): Promise<AddedLinks> {
  return writeStashes(async (tx) => {
    const [stashes, outlinks] = [tx.objectStore('stashes'), tx.objectStore('stashOutlinks')];
    const choose = (all: StoredStash[]): StoredStash =>
      (name === undefined ? lastUsed(all) : stashNamed(all, name)) ?? newRow({ name: name ?? '', members: [] });
    const stash = id ? await stashes.get(id) : choose(await stashes.getAll());
    if (!stash) throw deletedTrouble();
    const members = withNewMembers(stash.members, newLinks, await outlinks.getAll(keysStartingWith(stash.id)));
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
  return writeStashes(async (tx) => {
    await changeRow(tx, id, ({ members }) => ({ members: members.filter(({ url }) => !unwanted.has(url)) }));
    await Promise.all(urls.map((url) => tx.objectStore('stashOutlinks').delete([id, url])));
  });
}

/** Gives the stash as it was, for Undo. */
export function deleteStash(id: string): Promise<StoredStash | undefined> {
  return writeStashes(async (tx) => {
    const stash = await tx.objectStore('stashes').get(id);
    await Promise.all([
      tx.objectStore('stashes').delete(id),
      tx.objectStore('stashOutlinks').delete(keysStartingWith(id)),
    ]);
    return stash;
  });
}
