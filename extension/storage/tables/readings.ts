import * as v from 'valibot';
import { datedReadingSchema } from '../../../shared/watch/price/reading-history.ts';
import type { TableDefinition } from '../schema.ts';

/** What the watch `id` read from the time `at` until its next row. */
const readingRow = v.object({ id: v.string(), ...datedReadingSchema.entries });

export type ReadingRow = v.InferOutput<typeof readingRow>;

declare module '../schema.ts' {
  interface Schema {
    readings: { key: [string, number]; value: ReadingRow };
  }
}

export const tables: readonly TableDefinition[] = [
  { name: 'readings', keyPath: ['id', 'at'], holds: 'pages', row: readingRow },
];
