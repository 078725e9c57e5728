import { type IDBPDatabase, type IDBPTransaction, openDB, type StoreNames, unwrap } from 'idb';
import { Trouble } from '../../shared/trouble.ts';
import type { Schema, TableDefinition } from './schema.ts';

const DATABASE_VERSION = 3;

export const TABLES: readonly TableDefinition[] = Object.values(
  import.meta.glob<readonly TableDefinition[]>('./tables/*.ts', { eager: true, import: 'tables' }),
).flat();

export type Transaction = IDBPTransaction<Schema, readonly StoreNames<Schema>[], 'readwrite'>;

let opened: Promise<IDBPDatabase<Schema>> | undefined;

function forget(): void {
  opened = undefined;
}

function troubleOf(cause: DOMException): Trouble {
  if (cause.name === 'VersionError') {
    return new Trouble('too-new', 'Your data was written by a newer Sitewake. Update Sitewake to open it.', { cause });
  }
  // Chromium names no cause when it cannot write the file of a large value.
  return cause.name === 'QuotaExceededError' || /write blobs/.test(cause.message)
    ? new Trouble('storage-full', 'The browser has no room left to store anything. Free some disk space.', { cause })
    : new Trouble('storage-failed', `The browser’s storage failed. Is the disk full? ${cause.message}`, { cause });
}

function connect(): Promise<IDBPDatabase<Schema>> {
  return openDB<Schema>('sitewake', DATABASE_VERSION, {
    upgrade(db): void {
      // Version 2 added the tables for style sheets, and version 3 those for readings and hand-overs.
      // No older row needs to change.
      for (const { name, keyPath, indexes = {} } of TABLES) {
        if (db.objectStoreNames.contains(name)) continue;
        const store = (unwrap(db) as IDBDatabase).createObjectStore(name, { keyPath });
        for (const [index, path] of Object.entries(indexes)) store.createIndex(index, path);
      }
    },
    blocking(_current, _wanted, event): void {
      (event.target as IDBDatabase).close();
      forget();
    },
    terminated: forget,
  }).catch((cause) => {
    forget();
    throw troubleOf(cause);
  });
}

/** The extension's one database, so that related rows can commit together. */
export function database(): Promise<IDBPDatabase<Schema>> {
  opened ??= connect();
  return opened;
}

/** Commits all that `work` writes, or none of it. It may await nothing but the transaction's own requests. */
export async function inTransaction<Result>(
  stores: readonly StoreNames<Schema>[],
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  const tx: Transaction = (await database()).transaction(stores, 'readwrite');
  try {
    return (await Promise.all([tx.done, (async () => work(tx))()]))[1];
  } catch (error) {
    const cause = tx.error ?? error;
    try {
      tx.abort();
    } catch {
      // The browser has ended it already.
    }
    if (!(cause instanceof DOMException)) throw cause;
    // On a full disk Chromium drops the connection, and says why only when asked for another.
    (await connect()).close();
    throw troubleOf(cause);
  }
}

/** An array sorts after every number and string, so it ends the range. */
export function keysStartingWith(...start: [id: string, at?: number]): IDBKeyRange {
  return IDBKeyRange.bound(start, [...start, []]);
}
