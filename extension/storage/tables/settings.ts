import * as v from 'valibot';
import type { TableDefinition } from '../schema.ts';

const row = v.object({ name: v.string(), value: v.unknown() });

declare module '../schema.ts' {
  interface Schema {
    settings: { key: string; value: v.InferOutput<typeof row> };
  }
}

export const tables: readonly TableDefinition[] = [{ name: 'settings', keyPath: 'name', holds: 'lists', row }];
