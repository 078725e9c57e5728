import type { CheckReport } from '../../../shared/watch/check-report.ts';
import { type HistoryCap, trimHistory, unreadVersions, withVersion } from '../../../shared/watch/history.ts';
import type { Transaction } from '../database.ts';
import type { SnapshotRow, WatchRow } from '../tables/watches.ts';
import { putHistory } from './histories.ts';
import { addReading } from './readings.ts';
import { inheritSheets } from './style-sheets.ts';

/** Stores a check's messages and reading, and its page as the watch's newest version. */
export async function storeReport(
  tx: Transaction,
  { id, watch }: Pick<WatchRow, 'id' | 'watch'>,
  { status, state, summary, minor, reading, movement, messages }: CheckReport,
  packed?: SnapshotRow & { readonly digest?: string },
  cap?: HistoryCap,
): Promise<void> {
  await Promise.all(messages.map((message) => tx.objectStore('outbox').put({ ...message, watchId: id })));
  if (reading) await addReading(tx, id, state.checkedAt ?? Date.now(), reading);
  if (!packed || !cap) return;

  const previous = await tx.objectStore('histories').get(id);
  // The clock may have been set back.
  const at = Math.max(packed.at, (previous?.versions.at(-1)?.at ?? 0) + 1);
  const hasConditions = Object.values(watch.conditions ?? {}).some((value) => value !== undefined);
  let history = withVersion(
    previous,
    { at, size: packed.gzip.length, summary, minor, value: reading?.value, movement: summary ? movement : undefined },
    hasConditions,
    watch.conditions?.fallsBy ? state.peak : undefined,
  );
  if (status === 'new' && unreadVersions(history).length === 0) history = { ...history, readAt: at };
  const { digest: value, ...snapshot } = packed;
  await tx.objectStore('snapshots').put({ ...snapshot, at });
  if (previous) await inheritSheets(tx, previous, at, status !== 'same');
  const digest = value === undefined ? undefined : { at, value };
  await putHistory(tx, { ...previous, id, digest, ...trimHistory(history, cap) }, previous);
}
