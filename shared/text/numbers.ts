import { Trouble } from '../trouble.ts';
import { currencyOf, currencyPattern } from './currencies.ts';

/** A number as a page writes it. `1.299` has two readings, the one with thousands first. */
export interface WrittenNumber {
  readonly readings: readonly number[];
  /** It stands next to a currency, or ends like `1 299,-`. */
  readonly isPrice: boolean;
  readonly currency?: string;
  /** Its range in the text, with its currency. */
  readonly start: number;
  readonly end: number;
}

const GROUPED = String.raw`[1-9]\d{0,2}(?<gap>[.,'’ ])\d{3}(?:\k<gap>\d{3})*(?!\d)`;
const LAKHS = String.raw`[1-9]\d?(?:,\d\d)+,\d{3}(?!\d)`;
const NUMBER = new RegExp(
  String.raw`(?:(?<whole>${LAKHS}|${GROUPED}|\d+)|(?<=^|[\p{Sc}\s−-])(?=\.\d))(?:[.,](?<fraction>\d+))?`,
  'gu',
);
const MINUS = /(?<![\p{L}\d])[-−]$/u;
const NO_CENTS = /^ ?[.,:][-–—]{1,2}(?!\d)|^\/-/;
const CENTS = /^(?: ?(?:¢|cents?\b|ct\b)|p\b)/;
const MULTIPLE = /^(?:[kKM]\b|bn\b| ?(?:[万萬만億亿]|(?:million|billion|lakh|crore)s?\b|Mio\.))/;
const MULTIPLES: readonly [RegExp, number][] = [
  [/^k$/i, 1e3],
  [/[万萬만]/, 1e4],
  [/lakh/, 1e5],
  [/crore/, 1e7],
  [/[億亿]/, 1e8],
  [/^ ?b/, 1e9],
  [/m/i, 1e6],
];
const SEPARATORS: Readonly<Record<string, string>> = { '٫': '.', '٬': "'", '．': '.', '，': ',', '￥': '¥', '＄': '$' };

/** Compiled on first use, since most runs read no price. */
let currencyRules: Record<'before' | 'after' | 'startsNext', RegExp> | undefined;

function compileCurrencyRules(): NonNullable<typeof currencyRules> {
  const currency = currencyPattern();
  return {
    before: new RegExp(`(${currency}) {0,3}([-−])?$`, 'u'),
    // `89€99` has its cents after the sign.
    after: new RegExp(String.raw`^(?:([€$])(\d\d)(?![.,]?\d)| {0,3}(${currency})(?!\d))`, 'u'),
    startsNext: new RegExp(String.raw`^ +\d[\d.,]*[.,]\d\d(?!\d| *${currency})`, 'u'),
  };
}

/** With ASCII digits, separators and spaces, and of the same length. */
function toAscii(text: string): string {
  return text.replace(/[^ -~]/g, (char) => {
    if (!/\p{Nd}/u.test(char)) return /[\s\p{Cf}]/u.test(char) ? ' ' : (SEPARATORS[char] ?? char);
    // Unicode keeps each script's digits in a row, from zero.
    let digit = 0;
    while (/\p{Nd}/u.test(String.fromCharCode(char.charCodeAt(0) - digit - 1))) digit++;
    return String(digit % 10);
  });
}

/** The numbers of a text in any script, whether written 1,299.00 or 1.299,00 or 1 299,- or 89€99. */
export function numbersIn(written: string): WrittenNumber[] {
  return [...eachNumberIn(written)];
}

/** For a caller that may stop early. */
export function* eachNumberIn(written: string): Iterable<WrittenNumber> {
  const text = toAscii(written);
  // matchAll would copy the expression for each text, which costs more than searching a short one.
  for (let from = 0, taken = 0; ; ) {
    NUMBER.lastIndex = from;
    const match = NUMBER.exec(text);
    if (!match) return;
    from = NUMBER.lastIndex;
    if (match.index < taken) continue;
    const number = readNumber(text, match, taken);
    taken = number.end;
    yield number;
  }
}

/** The text up to `taken` belongs to an earlier number, like the sign in `89 € 14 left`. */
function readNumber(text: string, match: RegExpExecArray, taken: number): WrittenNumber {
  currencyRules ??= compileCurrencyRules();
  const { whole = '0', fraction } = match.groups ?? {};
  let readings = [Number(`${whole.replace(/\D/g, '')}.${fraction ?? 0}`)];
  if (fraction === undefined && /^\d+[.,]\d{3}$/.test(whole)) readings.push(Number(whole.replace(',', '.')));
  const scale = (factor: number, plus = 0): void => {
    readings = readings.map((value) => Number((value * factor + plus).toPrecision(15)));
  };
  const before = currencyRules.before.exec(text.slice(Math.max(taken, match.index - 12), match.index));
  const start = match.index - (before?.[0].length ?? 0);
  let end = match.index + match[0].length;
  const rest = (): string => text.slice(end, end + 30);
  const take = (pattern: RegExp): string | undefined => {
    const found = pattern.exec(rest())?.[0];
    end += found?.length ?? 0;
    return found;
  };

  const hasDash = fraction === undefined && take(NO_CENTS) !== undefined;
  // Without a currency, `4K` is no amount.
  const multiple = before || !/^[kKM]/.test(rest()) ? take(MULTIPLE) : undefined;
  if (multiple) {
    const remainder = /[万萬만]/.test(multiple) ? take(/^\d,?\d{0,3}/)?.replace(',', '') : undefined;
    scale(MULTIPLES.find(([name]) => name.test(multiple))?.[1] ?? 1, Number(remainder ?? 0));
  }
  let sign = before?.[1];
  const cents = !sign && (readings[0] ?? 0) < (/^p/.test(rest()) ? 200 : 1000) ? take(CENTS) : undefined;
  const after = cents ? null : currencyRules.after.exec(rest());
  if (cents) {
    scale(0.01);
    sign = cents === 'p' ? '£' : cents.endsWith('¢') ? '$' : undefined;
  } else if (after && (!sign || /^[A-Z]{3}$/.test(after[3] ?? ''))) {
    const next = text.slice(end + after[0].length, end + after[0].length + 30);
    // In `2 € 89,00`, the sign is that of the second number.
    if (fraction !== undefined || !currencyRules.startsNext.test(next)) {
      if (after[2]) scale(1, Number(after[2]) / 100);
      sign = after[1] ?? after[3];
      end += after[0].length;
    }
  }
  if (hasDash) readings.length = 1;
  if (before?.[2] || (start > taken && MINUS.test(text.slice(Math.max(0, start - 2), start)))) scale(-1);
  return { readings, isPrice: Boolean(sign ?? cents) || hasDash, currency: sign && currencyOf(sign), start, end };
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
