import type { DBSchema, StoreNames } from 'idb';
import type { GenericSchema } from 'valibot';

/** Each file in `tables/` adds its stores to this type, and exports their `tables`. */
export interface Schema extends DBSchema {}

export interface TableDefinition {
  readonly name: StoreNames<Schema>;
  readonly keyPath: string | string[];
  /** Index names with their key paths. */
  readonly indexes?: Readonly<Record<string, string | string[]>>;
  /** A backup file takes `lists` and `pages`. The host's safety copy takes `lists` alone. */
  readonly holds: 'lists' | 'pages' | 'secrets' | 'scratch';
  /** Checks a row that comes from a backup. Rows hold JSON values and Uint8Arrays. */
  readonly row: GenericSchema;
}
