import * as v from 'valibot';
import { receiptSchema, standingSchema } from '../../../shared/watch/hand-over/hand-over.ts';
import type { TableDefinition } from '../schema.ts';

const { agreement, reason } = standingSchema.entries;

const row = v.object({
  id: v.string(),
  /** The id of the last of the host's reports that was stored. */
  collected: v.optional(v.string()),
  /** For the list of watches. Absent while the schedule is off. */
  agreement: v.optional(agreement),
  reason,
  /** It is kept until the next good check. */
  receipt: v.optional(receiptSchema),
  /** When the watch was last checked although the host could not be asked. */
  aloneAt: v.optional(v.number()),
});

export type HandOverRow = v.InferOutput<typeof row>;

declare module '../schema.ts' {
  interface Schema {
    handOvers: { key: string; value: HandOverRow };
  }
}

export const tables: readonly TableDefinition[] = [{ name: 'handOvers', keyPath: 'id', holds: 'scratch', row }];
