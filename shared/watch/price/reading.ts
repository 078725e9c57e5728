import * as v from 'valibot';
import type { Block } from '../../blocks/block.ts';
import { isCurrencyCode } from '../../text/currencies.ts';
import type { Watch } from '../watch.ts';

/** What a watch of a price or another number found on one check. */
export const readingSchema = v.object({
  /** Missing where a sold-out product shows no price. */
  value: v.optional(v.number()),
  /** An ISO code such as `EUR`, or else the sign as the page writes it, such as `$` or `kr`. */
  currency: v.optional(v.string()),
  availability: v.optional(v.picklist(['in-stock', 'out-of-stock', 'preorder', 'backorder'])),
});

export const movementSchema = v.object({ before: readingSchema, after: readingSchema });

export type Reading = v.InferOutput<typeof readingSchema>;
export type Availability = NonNullable<Reading['availability']>;
export type Movement = v.InferOutput<typeof movementSchema>;

/** A reading, with what else the conditions need to know. */
export interface Finding {
  readonly reading: Reading;
  /** The values that a limit applies to, which are several where the watched part is a list. */
  readonly values: readonly { readonly value: number; readonly block: Block }[];
  /** It is a saving, a charge or a count, and was taken because there is no other number. */
  readonly isAside?: boolean;
}

/** The settings that decide which number is read. */
export type NumberSettings = Pick<Watch, 'track' | 'rules' | 'ignoreLists' | 'conditions'>;

export const AVAILABILITY_LABELS: Readonly<Record<Availability, string>> = {
  'in-stock': 'in stock',
  'out-of-stock': 'out of stock',
  preorder: 'on pre-order',
  backorder: 'on back order',
};

/** Whether the settings depend on a reading, so that a check fails without one. */
export function needsReading({ track, conditions = {} }: NumberSettings): boolean {
  const { below, above, fallsBy, backInStock } = conditions;
  return track !== undefined || (below ?? above ?? fallsBy) !== undefined || backInStock === true;
}

/** A page's markup may say `USD` where its text says `$`. A currency that is not named may be any. */
export function isSameCurrency({ currency: one }: Reading, { currency: other }: Reading): boolean {
  const hasSign = (currency: string, sign: string): boolean =>
    isCurrencyCode(currency) &&
    (0).toLocaleString('en', { style: 'currency', currency, currencyDisplay: 'narrowSymbol' }).includes(sign);
  return !one || !other || one === other || hasSign(one, other) || hasSign(other, one);
}

export function isSameReading(one: Reading, other: Reading): boolean {
  return one.value === other.value && one.availability === other.availability && isSameCurrency(one, other);
}

/** A shop may say nothing of its stock except when it has none. */
export function isBackInStock({ before, after }: Movement): boolean {
  const wasGone = before.availability === 'out-of-stock' || before.availability === 'backorder';
  return wasGone && (after.availability ?? 'in-stock') === 'in-stock';
}

/** Such as `€89`, `$1,299.50`, `79 kr` or `4.25`. */
export function formatAmount(value: number, currency?: string): string {
  const digits = { minimumFractionDigits: currency && !Number.isInteger(value) ? 2 : 0, maximumFractionDigits: 12 };
  if (currency && isCurrencyCode(currency))
    return value.toLocaleString('en', { ...digits, style: 'currency', currency }).replace('\u00a0', ' ');
  const number = value.toLocaleString('en', digits);
  if (!currency) return number;
  return /\p{Sc}$/u.test(currency) ? currency + number : `${number} ${currency}`;
}

/** Such as `€89, in stock`. */
export function formatReading({ value, currency, availability }: Reading): string {
  const amount = value === undefined ? '' : formatAmount(value, currency);
  return [amount, availability && AVAILABILITY_LABELS[availability]].filter(Boolean).join(', ');
}

/** Such as `€129 → €89 (−31%), back in stock`. */
export function describeMovement(movement: Movement): string {
  const { before, after } = movement;
  const isStockNews = after.availability !== before.availability || after.availability !== 'in-stock';
  const stock = isBackInStock(movement)
    ? 'back in stock'
    : isStockNews && after.availability && AVAILABILITY_LABELS[after.availability];
  return [describeAmounts(movement), stock].filter(Boolean).join(', ');
}

function describeAmounts({ before, after }: Movement): string {
  if (after.value === undefined)
    return before.value === undefined ? '' : `Was ${formatAmount(before.value, before.currency)}`;
  const now = formatAmount(after.value, after.currency);
  const isComparable = isSameCurrency(before, after);
  if (before.value === undefined || (before.value === after.value && isComparable)) return now;
  const amounts = `${formatAmount(before.value, before.currency)} → ${now}`;
  if (!isComparable || before.value <= 0 || after.value < 0) return amounts;
  const percent = Math.abs(after.value / before.value - 1) * 100;
  const size = percent.toLocaleString(
    'en',
    percent < 1 ? { maximumSignificantDigits: 1 } : { maximumFractionDigits: 0 },
  );
  return `${amounts} (${after.value < before.value ? '−' : '+'}${size}%)`;
}
