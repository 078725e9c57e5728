import type { Comparison } from '../../diff/compare.ts';
import type { SnapshotContent } from '../../diff/read/content.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import { Trouble } from '../../trouble.ts';
import { compareReadings } from '../price/compare-readings.ts';
import { findInContent, findInSnapshot, requireReading } from '../price/find-reading.ts';
import { higherOf, listPassesLimit, movementThatMeets } from '../price/number-conditions.ts';
import {
  describeMovement,
  type Finding,
  isSameReading,
  type Movement,
  needsReading,
  type Reading,
} from '../price/reading.ts';
import type { WatchState } from '../state.ts';
import type { Watch } from '../watch.ts';
import { hasWordConditions, meetsWordConditions } from './conditions.ts';

/** Whether a check deserves an alert, and what it read. */
export interface NumberVerdict {
  readonly reading?: Reading;
  /** Present when an alert is due. */
  readonly comparison?: Comparison;
  readonly movement?: Movement;
}

/** A picked part with no more text than this around its one number is a watch of that number. */
const NUMBER_PART_LENGTH = 60;

/** The reading of a page, which also a picked number without conditions has. Throws if a needed one is missing. */
export function findingOf(content: SnapshotContent, watch: Watch, state: WatchState): Finding | undefined {
  if (needsReading(watch)) {
    const found = findInContent(content, watch);
    requireReading(found, watch, state.reading, content.converted.format);
    return found;
  }
  const isShort =
    watch.rules?.only?.length && content.passages.reduce((sum, { text }) => sum + text.length, 0) <= NUMBER_PART_LENGTH;
  const found = isShort ? findInContent(content, watch) : undefined;
  return found?.values.length === 1 ? found : undefined;
}

/** For `Track = price`, where the page counts for nothing but its reading. */
export async function judgePrice(
  watch: Watch,
  state: WatchState,
  previous: Snapshot | undefined,
  snapshot: Snapshot,
): Promise<NumberVerdict> {
  const found = await findInSnapshot(snapshot, watch);
  requireReading(found, watch, state.reading);
  const after = found?.reading;
  if (!previous || !after || (state.reading && isSameReading(state.reading, after))) return { reading: after };
  // The baseline is read afresh, so that a new setting or a better rule raises no alert by itself.
  const earlier = await findInSnapshot(previous, watch).catch(() => undefined);
  refuseAside(earlier, found);
  if (!earlier || isSameReading(earlier.reading, after)) return { reading: after };
  const { conditions = {} } = watch;
  const step = { before: earlier.reading, after };
  const met = movementThatMeets(step, conditions, state.peak);
  const movement = met ?? step;
  const comparison = compareReadings(movement, watch.name, snapshot.url);
  const isDue = met || meetsWordConditions(comparison.changes, conditions);
  return isDue ? { reading: after, comparison, movement } : { reading: after };
}

/** For any other watch, whose two versions have been compared. */
export function judgeChanges(comparison: Comparison, watch: Watch, state: WatchState): NumberVerdict {
  const { conditions = {} } = watch;
  const found = findingOf(comparison.after, watch, state);
  const reading = found?.reading;
  const byWords = meetsWordConditions(comparison.changes, conditions);
  const verdict = { reading, comparison: comparison.changed && byWords ? comparison : undefined };
  if (!reading || !needsReading(watch)) return verdict;

  const earlier = findInContent(comparison.before, watch);
  if (!hasWordConditions(conditions)) refuseAside(earlier, found);
  const isList = [earlier, found].some((each) => each && each.values.length > 1);
  const isListMet = isList && listPassesLimit(comparison.differences, [earlier, found], conditions);
  // The first price of a list may be another product's than before, so its limits go by block.
  const applicable = isList && !isListMet ? { ...conditions, below: undefined, above: undefined } : conditions;
  const movement = movementThatMeets({ before: earlier?.reading ?? {}, after: reading }, applicable, state.peak);
  if (!movement) return isListMet ? { reading, comparison } : verdict;
  const shown = comparison.changed
    ? { ...comparison, summary: describeMovement(movement) }
    : compareReadings(movement, watch.name, comparison.after.converted.url);
  return { reading, comparison: shown, movement };
}

/** When a price goes, the count or the charge that is left beside it must not take its place. */
function refuseAside(earlier: Finding | undefined, found: Finding | undefined): void {
  if (found?.isAside && earlier?.reading.currency && !earlier.isAside)
    throw new Trouble('no-number', 'The watched part no longer shows a price.');
}

/** What a fall is measured from at the next check. */
export function peakAfter(
  { conditions }: Watch,
  state: WatchState,
  { reading, comparison }: NumberVerdict,
): Reading | undefined {
  if (conditions?.fallsBy === undefined || !reading) return undefined;
  return comparison && reading.value !== undefined ? reading : higherOf(state.peak, reading);
}
