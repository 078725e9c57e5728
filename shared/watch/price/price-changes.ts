import type { Comparison } from '../../diff/compare.ts';
import { changeOf, type Difference } from '../../diff/match/word-diff.ts';
import type { Passage } from '../../diff/read/passage.ts';
import { numbersIn } from '../../text/numbers.ts';
import type { Watch } from '../watch.ts';
import { statedAvailability } from './availability.ts';
import { compareReadings } from './compare-readings.ts';
import { findInContent } from './find-reading.ts';
import { priceLinesOf } from './price-lines.ts';
import { isSameReading } from './reading.ts';

/**
 * Narrows the comparison of a price watch's pages to the changes that show its price or stock, since nothing else
 * counts. Where the page does not show what moved, the two readings are compared instead, as in the alert.
 */
export function onlyPriceChanges(comparison: Comparison, watch: Watch): Comparison {
  const [before, after] = [comparison.before, comparison.after].map((page) => findInContent(page, watch)?.reading);
  if (!before || !after) return comparison;
  const prices = before.value === after.value ? [] : [before.value, after.value];
  const hasPrice = (text: string): boolean =>
    numbersIn(text).some(({ readings }) => readings.some((value) => prices.includes(value)));
  const showsMovement = (passage?: Passage): boolean => {
    const text = (passage && priceLinesOf([passage.block])[0]?.text) ?? '';
    return (
      hasPrice(text) ||
      (before.availability !== after.availability && statedAvailability(text.replaceAll('"', '')) !== undefined)
    );
  };
  const differences = comparison.differences
    .filter((each) => showsMovement(each.before) || showsMovement(each.after))
    .map((each) => withoutOtherNumbers(each, hasPrice));
  if (differences.length === 0 && !isSameReading(before, after))
    return compareReadings({ before, after }, watch.name, comparison.after.converted.url);
  return { ...comparison, changed: differences.length > 0, differences, changes: differences.map(changeOf) };
}

/** A line such as "€89 · 12 reviews" holds more than the price. One whose price is in pieces is left whole. */
function withoutOtherNumbers(difference: Difference, hasPrice: (text: string) => boolean): Difference {
  const texts = difference.replacements.map(({ removed, added }) =>
    [...removed, ...added].map(({ key }) => key).join(' ; '),
  );
  if (!texts.some(hasPrice)) return difference;
  const isKept = texts.map((text) => hasPrice(text) || !/\d/.test(text));
  return { ...difference, replacements: difference.replacements.filter((_, index) => isKept[index]) };
}
