import * as v from 'valibot';
import { alertSchema, outboxMessageSchema } from '../delivery/message.ts';
import { movementSchema, readingSchema } from './price/reading.ts';
import { watchStateSchema } from './state.ts';

/** What is kept of a check besides its page. Unlike its outcome, it is plain data. */
export const checkReportSchema = v.object({
  id: v.string(),
  status: v.picklist(['new', 'same', 'changed', 'failed']),
  state: watchStateSchema,
  summary: v.optional(v.string()),
  /** Of the changed page. It stands for the content, whatever noise is in it. */
  fingerprint: v.optional(v.string()),
  /** How many differences do not count. */
  minor: v.optional(v.number()),
  reading: v.optional(readingSchema),
  movement: v.optional(movementSchema),
  alerts: v.array(alertSchema.entries.kind),
  /** Those that are still to be sent. */
  messages: v.array(outboxMessageSchema),
});

export type CheckReport = v.InferOutput<typeof checkReportSchema>;
