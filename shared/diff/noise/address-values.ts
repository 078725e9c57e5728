/**
 * What two values of one part of an address look like.
 * - `opaque`: a random token or a hash.
 * - `clock`: the moment or the browser of the request, as a program writes it.
 * - `date`: a day or a round time, which a person may have chosen.
 * - `version`: a release number.
 * - `number`: a number too long to be a count.
 * - `plain`: words and small numbers.
 */
export type ValueKind = 'opaque' | 'clock' | 'date' | 'version' | 'number' | 'plain';

const TOKEN_CHARACTERS = /^[\w+/=.:~*|,!$% -]{6,}$/;
const HEX = /^(?:(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,}|[a-f]{16,}|\d{16,})$/i;
const EPOCH = /^1\d{9}(?:\d{3}|\d{6}|\.\d+)?$/;
const PROGRAM_OUTPUT =
  /^0\.\d{6,}$|^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (?:\w{3} \d\d|\d\d \w{3}) \d{4}|^Mozilla\/\d|^(?:\d{1,3}\.){3}\d{1,3}$/;
const DATE_AND_TIME =
  /^20\d\d-?[01]\d-?[0-3]\d[T _-]?[0-2]\d:?[0-5]\d(?::?([0-5]\d(?:\.\d+)?))?(?:Z|[+ -][\d:]{4,5})?$/;
const DATE = /^(?:(?:[a-z]+[-_])?20\d\d[-/._]?[01]\d(?:[-/._]?[0-3]\d)?|\d\d?[-/.]\d\d?[-/.]20\d\d|\d\d-\d\d)$/;
const FILE_NAME = /\.(?:pdf|docx?|xlsx?|zip|jpe?g|png|gif|webp|mp[34])$/i;
const VERSION = /^(?:[a-z]+[-_]?)?\d+\.\d+\.\d[\w.-]*$|^(?:v|r|rev|ver|version|build|release)[-_]?\d[\d.]*$/i;

/** Whether a value has a stretch that no person would write. `rtx4090ti` and `SPRING25` have none. */
export function isOpaque(value: string): boolean {
  if (!TOKEN_CHARACTERS.test(value) || /^0x[\da-f]+$/i.test(value)) return false;
  return value.split(/[^a-z\d]+/i).some((word) => {
    if (word.length < 6) return false;
    if (HEX.test(word) || (word.length < 13 && /[^\daeiouy]{7}/i.test(word))) return true;
    // Random text changes between capitals, small letters and digits far more often than words do.
    const runs = word.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)?.length ?? 0;
    return runs >= 4 && word.length / runs < (word.length >= 20 && /\d/.test(word) ? 4.5 : 2.6);
  });
}

export function kindOf(value: string): ValueKind {
  // People choose times in quarters of an hour, and a clock shows any second.
  if (EPOCH.test(value)) return /^\d{10}0*$/.test(value) && Number(value.slice(0, 10)) % 900 === 0 ? 'date' : 'clock';
  if (PROGRAM_OUTPUT.test(value)) return 'clock';
  const time = DATE_AND_TIME.exec(value);
  if (time) return Number(time[1]) > 0 ? 'clock' : 'date';
  if (DATE.test(value)) return 'date';
  if (VERSION.test(value)) return 'version';
  if (isOpaque(value)) return FILE_NAME.test(value) ? 'plain' : 'opaque';
  return /^-?\d[\d.:_-]{4,}\d$/.test(value) ? 'number' : 'plain';
}

/** A random token now and then looks like a word by chance, so one value that is clearly generated decides. */
export function kindOfBoth(before: string, after: string): ValueKind {
  if (before === '' || after === '') return kindOf(before + after);
  const kinds = [kindOf(before), kindOf(after)] as const;
  if (kinds[0] === kinds[1]) return kinds[0];
  if (kinds.includes('opaque') && Math.abs(before.length - after.length) <= 1 + before.length / 8) return 'opaque';
  return kinds.includes('clock') && !kinds.includes('plain') ? 'clock' : 'plain';
}

/** Whether a value is the time of day as well as a date, as in the expiry of a signed address. */
export function isTimestamp(value: string): boolean {
  return EPOCH.test(value) || DATE_AND_TIME.test(value);
}

/** Whether a token holds the time at which it was made. */
export function holdsTimestamp(value: string): boolean {
  return /(?<![a-z\d])1[5-9]\d{8}(?:\d{3})?(?![a-z\d])/i.test(value);
}

export function isAddress(value: string): boolean {
  return /^(?:https?:\/\/|\/)[^\s+]*$/.test(value) && (value.startsWith('h') || !/^\/[\w/]{20,}=+$/.test(value));
}
