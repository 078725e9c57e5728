/** Codes that are mostly something else before a number, as in `TOP 10`. */
const WORD_LIKE_CODES = ['ALL', 'AMD', 'BOB', 'CUP', 'MOP', 'SOS', 'TOP'];

const ABBREVIATIONS = String.raw`[kK]r\.?|[zZ]ł|K[čM]|Rs\.?|S?Fr\.|Ft|lei|Lei|TL|Rp\.?|RM|RMB|KSh|Ksh|Dhs?|S/\.?|Bs\.?|Gs\.|din\.?|đ|[eE]uros?|dollars?|руб\.?|р\.|грн\.?|лв\.?|дин\.?|ден\.?|тг|сом|ر\.[سقع]\.?|د\.[إكبأات]\.?|د\.م\.?|ج\.م\.?|ريال|ریال|درهم|دينار|جنيه|تومان|ש["״]ח`;
/** These scripts put no space between words. */
const UNSPACED = '円|元|圓|원|บาท';

/** The source of a regular expression for a currency's sign, code or abbreviation. It needs the `u` flag. */
export function currencyPattern(): string {
  const codes = Intl.supportedValuesOf('currency').filter((code) => !WORD_LIKE_CODES.includes(code));
  const dollars = String.raw`(?<!\p{L})(?:US ?|AU?|CA?|NZ|HK|SG?|NT|MX|R)\$`;
  return String.raw`(?:${dollars}|\p{Sc}|${UNSPACED}|(?<!\p{L})(?:${codes.join('|')}|${ABBREVIATIONS})(?!\p{L}))`;
}

/** The signs that stand for one currency only. */
const CODES: readonly [code: string, signs: RegExp][] = [
  ['EUR', /^(?:€|euros?)$/i],
  ['USD', /^US ?\$$/],
  ['BRL', /^R\$$/],
  ['INR', /^₹$/],
  ['JPY', /^円$/],
  ['KRW', /^[원₩]$/],
  ['KWD', /^د\.ك/],
  ['BHD', /^د\.ب/],
  ['OMR', /^ر\.ع/],
];

/** The ISO code where the sign leaves no doubt, and else the sign. */
export function currencyOf(sign: string): string {
  return CODES.find(([, signs]) => signs.test(sign))?.[0] ?? sign;
}

export function isCurrencyCode(currency: string): boolean {
  return /^[A-Z]{3}$/.test(currency);
}

/** How many decimals its amounts have: none for yen, three for dinars. */
export function decimalsOf(currency = ''): number | undefined {
  if (!isCurrencyCode(currency)) return undefined;
  return new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions().maximumFractionDigits;
}
