import type { Amount } from './amounts.ts';
import type { PriceLine } from './price-lines.ts';

const TAX = 'vat|tax(?:es)?|gst|mwst|ust|tva|iva|btw|moms|mva|alv|dph|ddv|pdv|kdv|ндс';
const WITHOUT = String.raw`ex|ex[ck]l?\p{L}*|without|before|plus|zzgl|ohne|hors|sin|sem|senza|más|zonder|uden|utan|eks\p{L}*|bez|brez|без|\+`;
const SAYS_NET = new RegExp(
  String.raw`(?<!\p{L})(?:(?:${WITHOUT})[.\s]*(?:[\d.,]+ ?% ?)?(?:${TAX})|(?:${TAX}) (?:excluded|esclusa|no incluido)|net(?:to)?|nettopreis|htva|ht)(?!\p{L})|税抜|税別`,
  'giu',
);
const NAMES_TAX = new RegExp(String.raw`(?<!\p{L})(?:${TAX}|ttc|brutto)(?!\p{L})|税込`, 'iu');
const RATES = [
  2.6, 3.8, 5, 5.5, 6, 7, 7.7, 8, 8.1, 9, 10, 12, 13, 13.5, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 25.5, 27,
];
/** Between the two prices may stand a label and the tax itself. */
const MOST_LINES_APART = 4;
const LONGEST_LABEL = 40;

/** Whether adding a rate of VAT to `net` gives `gross`, but for rounding. */
export function differsByTax(net: number, gross: number): boolean {
  const unit = Number.isInteger(net) && Number.isInteger(gross) && net > 500 ? 1 : 0.01;
  return RATES.some((rate) => Math.abs(net * (1 + rate / 100) - gross) <= 1.15 * unit);
}

export const saysNet = (text: string): boolean => text.search(SAYS_NET) >= 0;

const wordsIn = ({ text }: PriceLine): string[] => text.toLowerCase().match(/\p{L}{3,}/gu) ?? [];

/**
 * The prices that also stand there with VAT, and the VAT itself. The sum must come out. Two sizes may well cost 100 and
 * 120, so there must be a second sign: words on tax, or in any language odd cents that only the sum explains.
 */
export function netPricesAmong(prices: readonly Amount[], lines: readonly PriceLine[]): Set<Amount> {
  let places: Map<PriceLine, number> | undefined;
  function isNetOf(net: Amount, gross: Amount): boolean {
    if (net.currency !== gross.currency || !differsByTax(net.value, gross.value)) return false;
    places ??= new Map(lines.map((line, index) => [line, index]));
    const [from = 0, to = 0] = [net, gross].map(({ line }) => places?.get(line) ?? 0).sort((a, b) => a - b);
    if (to - from > MOST_LINES_APART) return false;
    const isLabel = (line?: PriceLine): boolean => !!line && line.text.length < LONGEST_LABEL && !/\d/.test(line.text);
    const around = lines.slice(from - Number(isLabel(lines[from - 1])), to + 1 + Number(isLabel(lines[to + 1])));
    const text = around.map((line) => line.text).join(' ');
    // Where it is said twice, both prices are without tax.
    const timesSaidNet = text.match(SAYS_NET)?.length ?? 0;
    if (timesSaidNet > 0) return timesSaidNet === 1;
    const isOdd = ({ value }: Amount): boolean => ![0, 49, 50, 90, 95, 99].includes(Math.round(value * 100) % 100);
    const isUnnamed = wordsIn(net.line).length === 0 || net.line === gross.line;
    if (isUnnamed && NAMES_TAX.test(gross.line.text)) return true;
    const isPaired = isUnnamed
      ? wordsIn(gross.line).length > 0
      : wordsIn(net.line).some((word) => wordsIn(gross.line).includes(word));
    return isPaired && isOdd(net) !== isOdd(gross) && ![net, gross].some(({ line }) => line.block.box.tag === 'li');
  }
  return new Set(
    prices.flatMap((net, index) => {
      const neighbours = prices.slice(Math.max(0, index - 2), index + 3);
      const gross = neighbours.find((each) => each.value > net.value && isNetOf(net, each));
      return gross ? [net, ...neighbours.filter(({ value }) => Math.abs(net.value + value - gross.value) < 0.011)] : [];
    }),
  );
}
