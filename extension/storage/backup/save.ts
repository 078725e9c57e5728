import { type BackupRow, writeBackup } from '../../../shared/backup-format.ts';
import { database, TABLES } from '../database.ts';
import type { TableDefinition } from '../schema.ts';

export function tablesThatHold(...kinds: TableDefinition['holds'][]): TableDefinition[] {
  return TABLES.filter(({ holds }) => kinds.includes(holds));
}

/** From one transaction, so that a check which ends meanwhile is in it whole or not at all. */
async function* rowsOf(tables: readonly TableDefinition[]): AsyncIterable<BackupRow> {
  const tx = (await database()).transaction(tables.map(({ name }) => name));
  for (const { name, holds } of tables) {
    const store = tx.objectStore(name);
    if (holds === 'lists') for (const row of await store.getAll()) yield [name, row];
    else for await (const { value } of store) yield [name, value];
  }
}

export async function backupLines(...kinds: ('lists' | 'pages')[]): Promise<string[]> {
  const lines: string[] = [];
  for await (const line of writeBackup(rowsOf(tablesThatHold(...kinds)), Date.now())) lines.push(line);
  return lines;
}
