import type { BackupRow } from '../../../shared/backup-format.ts';
import { validated } from '../../../shared/stored-format.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { announce, EVERYTHING } from '../announce.ts';
import { inTransaction } from '../database.ts';
import { tablesThatHold } from './save.ts';

type Row = Record<string, unknown>;

/**
 * Adds the items that are not here, each with all its rows, and leaves those that are. It checks every row first and
 * commits once, so a bad backup changes nothing. It gives the rows that it added.
 */
export async function restoreBackup(rows: readonly BackupRow[], source: string): Promise<BackupRow[]> {
  const tables = tablesThatHold('lists', 'pages');
  const checked = rows.map(([name, row], index) => {
    const table = tables.find((each) => each.name === name);
    if (!table) throw new Trouble('invalid', `${source} is damaged: it has rows of the unknown kind "${name}".`);
    const value = validated(table.row, row, `${source} is damaged in line ${index + 2}`) as Row;
    // The first part of every key is the id of the watch, pluck, stash or setting that the row belongs to.
    return { name: table.name, value, owner: value[[table.keyPath].flat()[0] ?? ''] };
  });

  const stores = tables.map(({ name }) => name);
  const added = await inTransaction(stores, async (tx): Promise<BackupRow[]> => {
    const keys = await Promise.all(tablesThatHold('lists').map(({ name }) => tx.objectStore(name).getAllKeys()));
    const present = new Set<unknown>(keys.flat());
    const missing = checked.filter(({ owner }) => !present.has(owner));
    await Promise.all(missing.map(({ name, value }) => tx.objectStore(name).put(value as never)));
    return missing.map(({ name, value }) => [name, value]);
  });
  announce(EVERYTHING);
  return added;
}
