/** A number that JavaScript may round or spell otherwise, such as `12.00`, or that JSON does not allow, such as `007`. */
const MAY_LOSE_DIGITS = /[:,[]\s*-?(?=\d)(?:0\d|0\.0{6}|[\d.]{16}|[\d.]+[eE]|\d+\.\d*0(?!\d))/;
/** Starts a string that stands for such a number. */
const EXACT = '\0';
const NUMBER = /^-?\d[\d.eE+-]*$/;

export type JsonLocation = readonly (string | number)[];

/** Undefined when the text is not JSON. Such numbers are kept as strings, or changes to long ids would be lost. */
export function parseJson(text: string): unknown {
  const quoted = MAY_LOSE_DIGITS.test(text)
    ? text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g, (token, number) =>
        number && String(Number(token)) !== token ? `"\\u0000${token}"` : token,
      )
    : text;
  try {
    return JSON.parse(quoted);
  } catch {
    return undefined;
  }
}

/** One spelling for `4`, `4.0` and `0.4e1`, with every digit kept. */
function canonicalNumber(token: string): string {
  const [, sign, whole, fraction = '', exponent = '0'] =
    /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(token) ?? [];
  if (whole === undefined) return token;
  const all = whole + fraction;
  const [first, last] = [all.search(/[1-9]/), [...all].findLastIndex((digit) => digit !== '0')];
  if (first < 0) return '0';
  const digits = all.slice(first, last + 1);
  const point = whole.length + Number(exponent) - first;
  if (digits.length <= 17 && Math.abs(point) < 300) {
    // JavaScript's own spelling, where it has the same digits, so that it agrees with a file that has no long number.
    const short = String(Number(token));
    if (short.replace(/e.*|\D/g, '').replace(/^0+|0+$/g, '') === digits) return short;
  }
  if (point <= 0 || point > 100) return `${sign}0.${digits}e${point}`;
  return sign + digits.slice(0, point).padEnd(point, '0') + (digits.length > point ? `.${digits.slice(point)}` : '');
}

/** A number that `parseJson` kept as a string, as the file writes it. A real string that starts with NUL is none. */
export function writtenNumberOf(value: unknown): string | undefined {
  const written = typeof value === 'string' && value.startsWith(EXACT) ? value.slice(1) : '';
  return NUMBER.test(written) ? written : undefined;
}

/** The same number in the spelling by which it is compared. */
export function exactNumberOf(value: unknown): string | undefined {
  const written = writtenNumberOf(value);
  return written && canonicalNumber(written);
}

/** The members of an object or an array. None for any other value. */
export function membersOf(value: unknown): [key: string | number, value: unknown][] {
  if (Array.isArray(value)) return [...value.entries()];
  return typeof value === 'object' && value ? Object.entries(value) : [];
}

export function valueAt(root: unknown, location: JsonLocation): unknown {
  return location.reduce((value, key) => (value as Record<string, unknown>)[key], root);
}
