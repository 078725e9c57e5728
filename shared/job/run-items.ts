import * as v from 'valibot';
import type { MirrorSummary } from './mirror-job.ts';
import type { SyncSummary } from './sync-job.ts';

/** How many items of each list are sent to the Jobs screen. */
export const ITEMS_KEPT = 20_000;

const listSchema = v.object({
  total: v.number(),
  first: v.array(
    v.object({ item: v.string(), reason: v.string(), from: v.optional(v.string()), code: v.optional(v.string()) }),
  ),
});

/** The files and pages that failed, were skipped or had a conflict. */
export const runItemsSchema = v.object({ failed: listSchema, skipped: listSchema, conflicts: listSchema });

type TruncatedList = v.InferOutput<typeof listSchema>;
export type RunItems = v.InferOutput<typeof runItemsSchema>;

function listOf(all: Readonly<TruncatedList['first']>): TruncatedList {
  return {
    total: all.length,
    first: all.slice(0, ITEMS_KEPT).map(({ item, reason, from, code }) => ({ item, reason, from, code })),
  };
}

export function runItemsOf(summary: MirrorSummary | SyncSummary): RunItems {
  const reason = "The server's version is kept under this name. Yours keeps the old one.";
  const conflicts = 'conflicts' in summary ? summary.conflicts.map(({ copy }) => ({ item: copy, reason })) : [];
  return { failed: listOf(summary.failed), skipped: listOf(summary.skipped), conflicts: listOf(conflicts) };
}
