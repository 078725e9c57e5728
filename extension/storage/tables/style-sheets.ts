import * as v from 'valibot';
import type { TableDefinition } from '../schema.ts';

/** A style sheet under the SHA-256 of its text, shared by all the versions and watches that use it. */
const sheetRow = v.object({ hash: v.string(), gzip: v.instance(Uint8Array) });

/** The version `at` of the watch `id` loads this sheet from `url`. */
const useRow = v.object({
  id: v.string(),
  at: v.number(),
  url: v.string(),
  hash: v.string(),
  /** As stored, in bytes. */
  size: v.number(),
  fetchedAt: v.number(),
});

export type SheetRow = v.InferOutput<typeof sheetRow>;
export type SheetUse = v.InferOutput<typeof useRow>;

declare module '../schema.ts' {
  interface Schema {
    styleSheets: { key: string; value: SheetRow };
    sheetUses: { key: [string, number, string]; value: SheetUse; indexes: { hash: string } };
  }
}

// They stay out of backups, which thus stay small and keep the format that every release reads.
export const tables: readonly TableDefinition[] = [
  { name: 'styleSheets', keyPath: 'hash', holds: 'scratch', row: sheetRow },
  { name: 'sheetUses', keyPath: ['id', 'at', 'url'], indexes: { hash: 'hash' }, holds: 'scratch', row: useRow },
];
