import type { StoreNames, StoreValue } from 'idb';
import type { BackupRow } from '../../../shared/backup-format.ts';
import { recipeKey } from '../../../shared/pluck/check/check.ts';
import { nameFor } from '../../../shared/pluck/target.ts';
import { withNewMembers } from '../../../shared/stash/stash.ts';
import { validated } from '../../../shared/stored-format.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { announce, EVERYTHING } from '../announce.ts';
import { inTransaction, type Transaction } from '../database.ts';
import type { Schema } from '../schema.ts';
import type { PluckRow } from '../tables/plucks.ts';
import { matchItems } from './match.ts';
import { restoreWatches } from './restore-watches.ts';
import { tablesThatHold } from './save.ts';

type RowsOf = <Name extends StoreNames<Schema>>(name: Name) => StoreValue<Schema, Name>[];

/**
 * Adds the items that are not here, and to those that are, what they lack. It checks every row first and commits once,
 * so a bad backup changes nothing. It gives a row for each thing that it added.
 */
export async function restoreBackup(rows: readonly BackupRow[], source: string): Promise<BackupRow[]> {
  const tables = tablesThatHold('lists', 'pages');
  const checked = rows.map(([name, row], index) => {
    const table = tables.find((each) => each.name === name);
    if (!table) throw new Trouble('invalid', `${source} is damaged: it has rows of the unknown kind "${name}".`);
    return { name, value: validated(table.row, row, `${source} is damaged in line ${index + 2}`) };
  });
  const saved: RowsOf = (table) => checked.filter(({ name }) => name === table).map(({ value }) => value as never);

  const stores = tables.map(({ name }) => name);
  const { added, gaps } = await inTransaction(stores, async (tx) => {
    const { added, gaps } = await restoreWatches(tx, {
      watches: saved('watches'),
      histories: saved('histories'),
      snapshots: saved('snapshots'),
      readings: saved('readings'),
    });
    const others = [await restorePlucks(tx, saved), await restoreStashes(tx, saved), await restoreSettings(tx, saved)];
    return { added: added.concat(...others), gaps };
  });
  // A transaction cannot wait for a snapshot to be unpacked. Copies that cannot be compared are restored all the same.
  for (const gap of gaps) await (await import('./compare-gap.ts')).compareGap(gap).catch(console.warn);
  announce(EVERYTHING);
  return added;
}

async function restorePlucks(tx: Transaction, saved: RowsOf): Promise<BackupRow[]> {
  const [plucks, results] = [tx.objectStore('plucks'), tx.objectStore('pluckResults')];
  const present = await plucks.getAll();
  const recipeOf = ({ target, steps }: PluckRow): unknown => ({ ...target, steps, name: undefined, title: undefined });
  const matches = matchItems(saved('plucks'), present, recipeOf);
  const savedResults = new Map(saved('pluckResults').map(({ id, result }) => [id, result]));
  const names = present.map(({ target }) => target.name.toLowerCase());
  const added: BackupRow[] = [];
  for (const row of saved('plucks')) {
    const here = matches.get(row.id);
    if (!here) {
      // Templates and exports tell targets apart by name.
      const name = names.includes(row.target.name.toLowerCase()) ? nameFor(row.target.name, names) : row.target.name;
      names.push(name.toLowerCase());
      await plucks.put({ ...row, target: { ...row.target, name } });
      added.push(['plucks', row]);
    }
    const [id, result] = [here?.id ?? row.id, savedResults.get(row.id)];
    if (!result || (here && recipeKey(here.target) !== recipeKey(row.target)) || (await results.getKey(id))) continue;
    await results.put({ id, result });
    if (here) added.push(['pluckResults', { id, result }]);
  }
  return added;
}

/** A stash that was made anew under the same name gets the links that it lacks. */
async function restoreStashes(tx: Transaction, saved: RowsOf): Promise<BackupRow[]> {
  const store = tx.objectStore('stashes');
  const matches = matchItems(saved('stashes'), await store.getAll(), ({ name }) => name);
  const added: BackupRow[] = [];
  for (const stash of saved('stashes')) {
    const here = matches.get(stash.id);
    if (here?.id === stash.id) continue;
    const next = here ? { ...here, members: withNewMembers(here.members, stash.members) } : stash;
    if (JSON.stringify(next) === JSON.stringify(here)) continue;
    await store.put(next);
    added.push(['stashes', next]);
  }
  return added;
}

async function restoreSettings(tx: Transaction, saved: RowsOf): Promise<BackupRow[]> {
  const store = tx.objectStore('settings');
  const present = new Set(await store.getAllKeys());
  const missing = saved('settings').filter(({ name }) => !present.has(name));
  await Promise.all(missing.map((row) => store.put(row)));
  return missing.map((row) => ['settings', row]);
}
