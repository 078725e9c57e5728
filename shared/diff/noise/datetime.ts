import { findAges, isRelativeTime } from './ages.ts';

/** How the months begin in the languages of western Europe. */
const MONTHS =
  'jan|ene|gen f[eé][bv] m[aä]r|maa|mrt a[pvb]r ma[iyjg]|mei jun|juin|giu jul|juil|lug aug|aoû|ago se[pt] o[ckut]t nov d[eéi][cz]'
    .split(' ')
    .map((starts) => new RegExp(`(?<![a-z])(?:${starts})`, 'i'));
const ENGLISH_DATE_WORD = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*/gi;

const LONGEST_DATE = 200;

/** Whether a `<time>` element's text only restates its `datetime`, with no other day and no extra word. */
export function restatesDatetime(text: string, datetime: string): boolean {
  if (text.length > LONGEST_DATE) return false;
  if (isRelativeTime(text)) return true;
  const ages = findAges(text);
  const rest = ages.reduce((left, { start, end }) => left.replace(text.slice(start, end), ''), text);
  if (hasOtherWords(rest)) return false;
  if (ages.length > 0) return true;
  const numbers = (source: string): number[] => (source.match(/\d+/g) ?? []).map(Number);
  const known = numbers(datetime).flatMap((number) => [number, number % 100]);
  const hour = Number(/[T ](\d\d):/.exec(datetime)?.[1]);
  const month = MONTHS[(numbers(datetime)[1] ?? 0) - 1];
  if (!month?.test(text) && MONTHS.some((other) => other.test(text))) return false;
  const shown = numbers(text);
  const isClock = /\d:\d\d|\d ?[ap]m/i.test(text);
  return shown.length > 0 && shown.every((number) => known.includes(number) || (isClock && number % 12 === hour % 12));
}

/** Whether it has words that no date has, such as "postponed". Two may be a foreign weekday and month. */
function hasOtherWords(text: string): boolean {
  const unknown = text.replace(ENGLISH_DATE_WORD, '').replace(/posted|updated|published|edited/gi, '');
  const words = unknown.match(/\p{L}{5,}/gu) ?? [];
  return words.length > (unknown === text && /\d/.test(text) ? 2 : 0);
}
