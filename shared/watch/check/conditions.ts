import type { Change } from '../../diff/change.ts';
import { wholeWordCounter } from '../../diff/noise/whole-words.ts';
import { DAY } from '../../text/duration.ts';
import { needsReading } from '../price/reading.ts';
import type { WatchState } from '../state.ts';
import type { Conditions } from '../watch.ts';

const SEEN_STATES = 10;
const SEEN_FOR_MS = 30 * DAY;

export function hasWordConditions({ appears = [], disappears = [] }: Conditions): boolean {
  return appears.length + disappears.length > 0;
}

/**
 * Whether the changes deserve an alert, leaving numbers aside: by the awaited words, or because there is no condition.
 * Ignored blocks are not among `changes`, so they meet none.
 */
export function meetsWordConditions(changes: readonly Change[], conditions: Conditions): boolean {
  const { appears = [], disappears = [] } = conditions;
  if (!hasWordConditions(conditions)) return !needsReading({ conditions });
  const before = changes.map((change) => change.before ?? '').join('\n');
  const after = changes.map((change) => change.after ?? '').join('\n');
  return (
    appears.some((word) => occurrences(word, after) > occurrences(word, before)) ||
    disappears.some((word) => occurrences(word, after) < occurrences(word, before))
  );
}

function occurrences(phrase: string, text: string): number {
  return wholeWordCounter([phrase])(text);
}

type SeenStates = NonNullable<WatchState['seen']>;

export function wasSeen(seen: SeenStates, fingerprint: string, now: number): boolean {
  return seen.some((state) => state.fingerprint === fingerprint && now - state.at < SEEN_FOR_MS);
}

export function markSeen(seen: SeenStates, fingerprint: string, now: number): SeenStates {
  return [...seen.filter((state) => state.fingerprint !== fingerprint), { fingerprint, at: now }].slice(-SEEN_STATES);
}
