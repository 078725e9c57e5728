import { type IDBPDatabase, openDB, unwrap } from 'idb';
import { Trouble } from '../../shared/trouble.ts';
import type { Schema, Table } from './schema.ts';

export const DATABASE_VERSION = 1;

export const TABLES: readonly Table[] = Object.values(
  import.meta.glob<readonly Table[]>('./tables/*.ts', { eager: true, import: 'tables' }),
).flat();

let opened: Promise<IDBPDatabase<Schema>> | undefined;

/** The extension's one database, so that related rows can commit together. */
export function database(): Promise<IDBPDatabase<Schema>> {
  const forget = (): void => {
    opened = undefined;
  };
  opened ??= openDB<Schema>('sitewake', DATABASE_VERSION, {
    upgrade(db): void {
      for (const { name, keyPath, indexes = {} } of TABLES) {
        const store = (unwrap(db) as IDBDatabase).createObjectStore(name, { keyPath });
        for (const [index, path] of Object.entries(indexes)) store.createIndex(index, path);
      }
    },
    blocking(_current, _wanted, event): void {
      (event.target as IDBDatabase).close();
      forget();
    },
    terminated: forget,
  }).catch((cause: DOMException) => {
    forget();
    if (cause.name !== 'VersionError') throw cause;
    throw new Trouble('too-new', 'Your data was written by a newer Sitewake. Update Sitewake to open it.', { cause });
  });
  return opened;
}
