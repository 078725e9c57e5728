import { hashOf } from '../text/hash.ts';
import type { Visit } from './visit.ts';

const ENDLESS = {
  urlLength: 2000,
  /** A page adds 1 to the tedium of the way to it, or more when it is all but the same as the one before. */
  tedium: 5000,
  alike: 5,
  alikeWithQueryOrDate: 25,
  /** Sets of parameter names on one path. */
  queryForms: 100,
} as const;

const ALIKE_BYTES = 64;
const REPEATED_FOLDERS = /((?:\/[^/]*){1,4}?)\1{3}(?=\/)/;
const YEAR = /\b(?:year=(\d{4})\b|(\d{4})(?:[-/]|&month=)(?:0?[1-9]|1[0-2])\b)/i;

/** Call it when a document has been read. */
export function addTedium(visit: Visit, source: string): void {
  const { url, from } = visit;
  visit.size = source.length;
  if (from?.size === undefined) return;
  let isAlike = Math.abs(visit.size - from.size) <= ALIKE_BYTES;
  if (isAlike && !YEAR.test(url)) {
    // A counter changes only its numbers, where a long list has other words on each page.
    visit.words = hashOf(source.replace(/\d+/g, ''));
    isAlike = visit.words === (from.words ?? visit.words);
  }
  visit.tedium += !isAlike ? 1 : url.includes('?') || YEAR.test(url) ? ENDLESS.alikeWithQueryOrDate : ENDLESS.alike;
  if (visit.size !== from.size || url.split('/').length <= from.url.split('/').length) return;
  // A server that gives one page for every address: its relative links lead ever deeper.
  visit.echo = hashOf(source);
  if (visit.echo === from.echo) visit.tedium = ENDLESS.tedium;
}

/** Tells calendars, folders that contain themselves and filters that multiply from large sites. Ask once for each address. */
export function endlessTest(): (url: string, from: Visit) => boolean {
  const thisYear = new Date().getFullYear();
  const queryForms = new Map<string, Set<string>>();
  return (url, from) => {
    if (from.tedium >= ENDLESS.tedium) return true;
    const [path = '', query] = url.split('?', 2);
    if (REPEATED_FOLDERS.test(path)) return true;
    // One long address may be a signed one. A long one that leads to a longer one is growing.
    if (url.length > ENDLESS.urlLength && from.url.length > ENDLESS.urlLength / 2) return true;
    if (from.tedium >= 4 * ENDLESS.alikeWithQueryOrDate) {
      const year = Number(YEAR.exec(url)?.slice(1).find(Boolean));
      if (year < 1990 || year > thisYear + 2) return true;
    }
    if (!query?.includes('&')) return false;
    const forms = queryForms.get(path) ?? new Set();
    const form = query.replace(/=[^&]*/g, '');
    if (forms.size < ENDLESS.queryForms) queryForms.set(path, forms.add(form));
    return !forms.has(form);
  };
}
