/** A number as a page writes it. `1.299` has two readings, the one with thousands first. */
export interface WrittenNumber {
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

/** The numbers of a text, be they written 1,299.00 or 1.299,00 or 1 299,00. */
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
