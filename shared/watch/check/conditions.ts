import type { Change } from '../../diff/change.ts';
import { wholeWordCounter } from '../../diff/noise/whole-words.ts';
import { DAY } from '../../text/duration.ts';
import { numbersIn, readingNear } from '../../text/numbers.ts';
import type { WatchState } from '../state.ts';
import type { Conditions } from '../watch.ts';

const SEEN_STATES = 10;
const SEEN_FOR_MS = 30 * DAY;

/**
 * Whether the changes meet one of the watch's conditions. Ignored blocks are not among `changes`, so they meet none.
 */
export function meetsConditions(
  changes: readonly Change[],
  conditions: Conditions,
  watchedText: () => string,
): boolean {
  const { appears = [], disappears = [], below, above } = conditions;
  if (appears.length + disappears.length === 0 && below === undefined && above === undefined) return true;
  const before = changes.map((change) => change.before ?? '').join('\n');
  const after = changes.map((change) => change.after ?? '').join('\n');
  // Where there are prices, a limit is meant for them and not for the number of reviews.
  const pricesOnly =
    (below ?? above) !== undefined && numbersIn(`${before}\n${watchedText()}`).some(({ isPrice }) => isPrice);
  return (
    appears.some((word) => occurrences(word, after) > occurrences(word, before)) ||
    disappears.some((word) => occurrences(word, after) < occurrences(word, before)) ||
    (below !== undefined && changes.some((change) => movesPastLimit(change, below, -1, pricesOnly))) ||
    (above !== undefined && changes.some((change) => movesPastLimit(change, above, 1, pricesOnly)))
  );
}

function occurrences(phrase: string, text: string): number {
  return wholeWordCounter([phrase])(text);
}

/** A number crosses the limit or moves further past it. */
function movesPastLimit(
  { before = '', after = '' }: Change,
  limit: number,
  direction: 1 | -1,
  pricesOnly: boolean,
): boolean {
  const sides = [before, after].map((text) => numbersIn(text.replace(/\bhttps?:\/\/\S+/g, '')));
  const [old = [], current = []] = sides.map((numbers) =>
    numbers.filter(({ isPrice }) => isPrice || !pricesOnly).map((number) => direction * readingNear(number, limit)),
  );
  const [kept, known] = [new Set(current), new Set(old)];
  const gone = old.filter((value) => !kept.has(value));
  return current
    .filter((value) => !known.has(value))
    .some((value, index) => value > direction * limit && value > (gone[index] ?? -Infinity));
}

type SeenStates = NonNullable<WatchState['seen']>;

export function wasSeen(seen: SeenStates, fingerprint: string, now: number): boolean {
  return seen.some((state) => state.fingerprint === fingerprint && now - state.at < SEEN_FOR_MS);
}

export function markSeen(seen: SeenStates, fingerprint: string, now: number): SeenStates {
  return [...seen.filter((state) => state.fingerprint !== fingerprint), { fingerprint, at: now }].slice(-SEEN_STATES);
}
