import { Trouble } from '../trouble.ts';

/** A number as a page writes it. `1.299` has two readings, the one with thousands first. */
interface WrittenNumber {
  readonly readings: readonly number[];
  /** It stands next to a currency. */
  readonly isPrice: boolean;
}

const GROUPED = String.raw`[1-9]\d{0,2}(?<gap>[.,'’ \u00a0\u202f\u2009])\d{3}(?:\k<gap>\d{3})*(?!\d)`;
const LAKHS = String.raw`[1-9]\d?(?:,\d\d)+,\d{3}(?!\d)`;
const CURRENCY = String.raw`(?:\p{Sc}|(?<!\p{L})(?:EUR|USD|GBP|CHF|CAD|AUD|JPY|INR|SEK|NOK|DKK|PLN|CZK|kr\.?|zł|Kč|Rs\.?|Fr\.)(?!\p{L}))`;
const NUMBER = new RegExp(
  String.raw`(?<minus>(?<![\p{L}\d])[-−])?(?<before>${CURRENCY}\s?)?(?<!\d)` +
    String.raw`(?<whole>${LAKHS}|${GROUPED}|\d+)(?:[.,](?<fraction>\d+))?(?=(?<after>(?:,-)?\s?${CURRENCY}(?!\d))?)`,
  'gu',
);

/** The numbers of a text, whether written 1,299.00 or 1.299,00 or 1 299,00. */
export function numbersIn(text: string): WrittenNumber[] {
  return Array.from(text.matchAll(NUMBER), ({ groups: { minus, before, whole = '', fraction, after } = {} }) => {
    const readings = [Number(`${whole.replace(/\D/g, '')}.${fraction ?? 0}`)];
    if (fraction === undefined && /^\d+[.,]\d{3}$/.test(whole)) readings.push(Number(whole.replace(',', '.')));
    return { readings: readings.map((value) => (minus ? -value : value)), isPrice: Boolean(before ?? after) };
  });
}

/** The reading whose size is most like that of `expected`. */
export function readingNear({ readings }: WrittenNumber, expected: number): number {
  const distance = (value: number): number => Math.abs(Math.log(Math.abs(value / (expected || 1))));
  return readings.reduce((best, value) => (distance(value) < distance(best) ? value : best));
}

/** One number that a user typed. One with two readings is refused, unless it is as round as `1,500`. */
export function parseNumber(text: string): number {
  const [number, ...others] = numbersIn(text.replace(/^([-−]?)([.,]\d)/, '$10$2'));
  const [value, other] = number?.readings ?? [];
  if (value === undefined || others.length > 0 || /\d[a-z]$/i.test(text)) {
    throw new Trouble('bad-number', `"${text}" is not a number.`);
  }
  if (other === undefined || value % 100 === 0) return value;
  throw new Trouble('bad-number', `"${text}" can be read in two ways. Write ${value} or ${formatNumber(other)}.`);
}

/** A share that a user typed, such as `10%` or `10`. */
export function parsePercent(text: string): number {
  const value = /^[\d.,]+\s*%?$/.test(text.trim()) ? parseNumber(text) : 0;
  if (value > 0 && value < 100) return value;
  throw new Trouble('bad-number', `"${text}" is not a percentage between 0 and 100, such as 10%.`);
}

/** Adds a zero where needed, so that `1.299` is written `1.2990` and has only one reading. */
export function formatNumber(value: number): string {
  const plain = value.toLocaleString('en', { useGrouping: false, maximumFractionDigits: 20 });
  return plain.replace(/\.\d{3}$/, '$&0');
}
