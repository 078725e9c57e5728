// A shop's markup is often cached, or written by another part of the shop than the price that its readers see.
import { stripTags } from '../../html/strip-tags.ts';
import { eachNumberIn } from '../../text/numbers.ts';
import { differsByTax, saysNet } from './net-prices.ts';
import type { StatedOffer } from './offers.ts';
import { isSameCurrency } from './reading.ts';
import type { ShownPrice } from './shown-price.ts';

const SOURCE_AFTER_HEADING = 6000;
const TEXT_AFTER_PRICE = 150;
/** A price that is this many times the other is rather that of an extra, a pack or a misreading. */
const MOST_TIMES = 4;

/** Whether the one price that follows the heading is the stated one. It spares most checks the page's tree. */
export function isPlainlyShown(html: string, value: number): boolean {
  const heading = html.search(/<h1[\s>]/i);
  if (heading < 0) return true;
  const text = stripTags(html.slice(heading, heading + SOURCE_AFTER_HEADING));
  let firstEnd: number | undefined;
  for (const { isPrice, readings, start, end } of eachNumberIn(text)) {
    if (firstEnd !== undefined && start >= firstEnd + TEXT_AFTER_PRICE) break;
    if (!isPrice) continue;
    if (!readings.includes(value)) return false;
    firstEnd ??= end;
  }
  return firstEnd !== undefined;
}

/** Whether the page shows another price to pay than its markup states, with nothing to explain the difference. */
export function contradicts(shown: ShownPrice, stated: StatedOffer): boolean {
  const { reading, isProminent, current, former, text } = shown;
  const [value, statedValue] = [reading.value, stated.value];
  if (value === undefined || statedValue === undefined || !isSameCurrency(reading, stated)) return false;
  if (current.includes(statedValue) || Math.abs(value - statedValue) < (Number.isInteger(value) ? 1 : 0.011))
    return false;
  // The page may show another variant until its scripts have read the address.
  if (stated.ranges.some(([low, high]) => low <= value && value <= high)) return false;
  if (former.includes(statedValue)) return true;
  if (saysNet(text) && differsByTax(value, statedValue)) return false;
  return isProminent && Math.max(value, statedValue) < MOST_TIMES * Math.min(value, statedValue);
}
