import { decimalsOf } from '../../text/currencies.ts';
import { numbersIn, readingNear, type WrittenNumber } from '../../text/numbers.ts';
import { netPricesAmong } from './net-prices.ts';
import { COUNT_AFTER, type PriceLine } from './price-lines.ts';

/** A number on a page. */
export interface Amount {
  readonly value: number;
  readonly currency?: string;
  readonly isPrice: boolean;
  /** A `rate` is an amount per month or kilo. A saving, a charge, a former price, one before VAT or a count is an `aside`. */
  readonly role: 'main' | 'rate' | 'aside';
  readonly line: PriceLine;
}

/** What decides whether `1.299` has thousands or decimals. */
export interface NumberHints {
  readonly expected?: number;
  readonly language?: string;
}

const CHARGE = String.raw`shipping|delivery|postage|deposit|versand\p{L}*|lieferung|pfand|livraison|envío|spedizione|verzend\p{L}*|frakt|fragt|dostawa|doprava|доставка|送料|运费`;
const SAVING = String.raw`sav(?:e|ings?)(?: up to)?|discount|coupon|voucher|rebate|cashback|spar(?:en?|st|a)?|ersparnis|rabatt|économi\p{L}+|remise|ahorr\p{L}+|risparmi\p{L}*|bespaar\p{L}*|korting|economize|oszczędzasz|ušetříte|скидка|экономия`;
const FORMER = String.raw`was|were|rrp|msrp|uvp|pvp|statt|vorher|avant|au lieu de|antes|før|reg\.?|originally|previously|compare at|(?:list|old|original|previous|typical|lowest) price[^:]{0,25}`;
const THRESHOLD = `(?:orders?|free|${CHARGE}) (?:over|above|from|of|ab|dès)|spend`;
const INSTALMENT =
  '(?:payments?|instal+ments?|raten|fois|cuotas|rate|parcelas)(?: sans frais)?(?: (?:of|von|à|de|da))?';
const ASIDE_BEFORE = new RegExp(
  String.raw`(?<!\p{L}|free |gratis |kostenloser |incl\. |inkl\. )(?:${CHARGE}|${SAVING}|${FORMER}|${THRESHOLD}|${INSTALMENT})(?: (?:fee|costs?|sie|du))?[\s:(+]*$`,
  'iu',
);
const TIMES_BEFORE = /^\s*[x×](?: de)?\s*$/i;
const ASIDE_AFTER = new RegExp(
  String.raw`^\s*(?:%|[x×] ?\d{1,2}\b|(?:off|gespart|de (?:réduction|descuento)|(?:for |de )?(?:${CHARGE})|discount|coupon|cashback|rabatt|korting|savings?)(?!\p{L}|:| [\p{Sc}\d]| (?:is |from |in |within |included|free|gratuite|gratis|calculated)))`,
  'iu',
);
const RATE_AFTER =
  /^\s*(?:(?:\/|per |an? |pro |par |al |por )\s?(?:\d+ ?)?(?:mo|mth|month|monat|mois|mes|mese|mês|maand|mnd|mån|wk|week|kg|g|l|ml|lb|oz|fl|count|100)(?!\p{L})|monthly|mtl\.|p\/m)/iu;

function writesDecimalsWith(language: string | undefined, separator: string): boolean {
  try {
    return language !== undefined && (0.5).toLocaleString(language).includes(separator);
  } catch {
    return false;
  }
}

function likelyValue(number: WrittenNumber, written: string, { expected, language }: NumberHints): number {
  const [thousands = 0, decimal] = number.readings;
  if (decimal === undefined) return thousands;
  if (expected) return readingNear(number, expected);
  const decimals = decimalsOf(number.currency) ?? 2;
  if (decimals !== 2) return decimals === 3 && /\d\.\d/.test(written) ? decimal : thousands;
  // Many pages keep their template's `lang="en"`, whatever they are written in.
  const isTrusted = !language?.startsWith('en') || !number.isPrice || /^[$£]/.test(written);
  return isTrusted && writesDecimalsWith(language, /\d,\d/.test(written) ? ',' : '.') ? decimal : thousands;
}

/** The label of a value that stands alone, as in a table or a definition list. */
function labelAbove(line: PriceLine | undefined): string {
  const isLabel =
    line && (line.text.endsWith(':') || /^(?:dt|th|td)$/.test(line.block.box.tag) || /^you save$/i.test(line.text));
  return isLabel ? line.text : '';
}

/** The numbers that are not struck out, each with what the words and numbers around it make of it. */
export function amountsIn(lines: readonly PriceLine[], hints: NumberHints): Amount[] {
  const amounts = lines.flatMap((line, lineIndex) => {
    const text = line.text.replace(/\bhttps?:\/\/\S+/g, '');
    const numbers = /\p{Nd}/u.test(text) ? numbersIn(text) : [];
    return numbers.map((number, index): Amount => {
      const { start, end, isPrice, currency } = number;
      const before = start === 0 ? labelAbove(lines[lineIndex - 1]) : text.slice(numbers[index - 1]?.end ?? 0, start);
      const after = text.slice(end, end + 40);
      const value = likelyValue(number, text.slice(start, end), hints);
      const isAside =
        ASIDE_BEFORE.test(before.slice(-60)) ||
        (index > 0 && TIMES_BEFORE.test(before)) ||
        ASIDE_AFTER.test(after) ||
        (isPrice ? value < 0 : COUNT_AFTER.test(after));
      return { value, currency, isPrice, line, role: isAside ? 'aside' : RATE_AFTER.test(after) ? 'rate' : 'main' };
    });
  });
  return withoutNetPrices(withDerivedAsides(withoutSpokenFormer(amounts, hints), lines, hints), lines);
}

function withoutNetPrices(amounts: Amount[], lines: readonly PriceLine[]): Amount[] {
  const net = netPricesAmong(
    amounts.filter(({ isPrice, role }) => isPrice && role === 'main'),
    lines,
  );
  return amounts.map((amount) => (net.has(amount) ? { ...amount, role: 'aside' } : amount));
}

export const struckValues = ({ struck }: PriceLine, hints: NumberHints): number[] =>
  numbersIn(struck).map((number) => likelyValue(number, struck, hints));

/** Shops repeat a struck price in words for screen readers, in the same line as the lower one that replaces it. */
function withoutSpokenFormer(amounts: Amount[], hints: NumberHints): Amount[] {
  return amounts.map((amount, index) => {
    const { line, value } = amount;
    if (!line.struck || line.struck.length > 100 || !struckValues(line, hints).includes(value)) return amount;
    const isReplaced = amounts
      .slice(Math.max(0, index - 2), index + 3)
      .some((other) => other.line === line && other.isPrice && other.role === 'main' && other.value < value);
    return isReplaced ? { ...amount, role: 'aside' } : amount;
  });
}

/** In any language, a saving is what lies between a struck price and the price, and an instalment is a share of it. */
function withDerivedAsides(amounts: Amount[], lines: readonly PriceLine[], hints: NumberHints): Amount[] {
  const prices = amounts.filter(({ isPrice, role }) => isPrice && role === 'main');
  // Among the many prices of a list, such sums would come out by chance.
  if (prices.length > 4) return amounts;
  const former = lines.flatMap((line) => struckValues(line, hints));
  const hasWords = ({ line }: Amount): boolean => /\p{L}{4}|[^\0-\u2e7f]{2}/u.test(line.text);
  const isDerived = (amount: Amount): boolean => {
    const counts = amounts.filter(({ line, isPrice, value }) => line === amount.line && !isPrice && value > 1);
    return prices.some(
      (price) =>
        price !== amount &&
        ((hasWords(amount) &&
          (!hasWords(price) || amount.value < price.value) &&
          former.some((old) => Math.abs(old - price.value - amount.value) < 0.011)) ||
          counts.some(({ value }) => Math.abs(price.value / value - amount.value) < 0.011)),
    );
  };
  return amounts.map((amount) =>
    prices.includes(amount) && isDerived(amount) ? { ...amount, role: 'aside' } : amount,
  );
}
