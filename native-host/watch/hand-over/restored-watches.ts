import { groupBy } from '../../../shared/group-by.ts';
import { changeRecord, type PlacedRecord } from './record.ts';

const REASON = 'Another browser profile has handed over the same watch.';

/**
 * A backup that is restored in a new profile brings its watches a second time, while the old profile may be gone. The
 * copy that was put last stays, and the others are deleted. Returns the records that it left alone.
 */
export async function dropOlderCopies(store: string, records: readonly PlacedRecord[]): Promise<PlacedRecord[]> {
  const newestFirst = records.filter(({ record }) => record.copy).sort((a, b) => b.record.putAt - a.record.putAt);
  const older = new Set(groupBy(newestFirst, ({ record }) => record.id).flatMap((same) => same.slice(1)));
  for (const { place } of older) {
    await changeRecord(store, place, ({ copy, standing, ...record }) => ({
      ...record,
      // Not now, or its browser would take its copy for too old and put it again at once.
      standing: standing && { ...standing, agreement: 'differs', reason: REASON, triedAt: standing.checkedAt },
    }));
  }
  return records.filter((placed) => !older.has(placed));
}
