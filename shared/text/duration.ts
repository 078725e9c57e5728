import { Trouble } from '../trouble.ts';
import { count } from './format.ts';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS = [
  ['week', 7 * DAY, /^w(eeks?)?$/],
  ['day', DAY, /^d(ays?)?$/],
  ['hour', HOUR, /^h((ou)?rs?)?$/],
  ['minute', MINUTE, /^m(in(ute)?s?)?$/],
  ['second', SECOND, /^s(ec(ond)?s?)?$/],
] as const;

/** Reads `30m`, `1.5 hours` or `1h30m` as milliseconds. */
export function parseDuration(text: string): number {
  let total = 0;
  const plain = text.toLowerCase().replace(/(?<=\d),(?=\d{3}(?!\d))/g, '');
  const rest = plain.replace(/(\d+(?:\.\d+)?)\s*([a-z]+)/g, (part, amount: string, name: string) => {
    const unit = UNITS.find(([, , spelling]) => spelling.test(name));
    total += Number(amount) * (unit?.[1] ?? 0);
    return unit ? '' : part;
  });
  if (rest.trim() === '' && total > 0) return Math.max(1, Math.round(total));
  throw new Trouble('bad-duration', `"${text}" is not a length of time. Write it like 90s, 30m, 6h or 1d.`);
}

/** Where a bare number can only mean seconds, as for a time-out. */
export function parseSeconds(text: string): number {
  return parseDuration(/^\s*\d+(?:\.\d+)?\s*$/.test(text) ? `${text}s` : text);
}

/** In the largest unit that fits exactly, such as `90 minutes`. parseDuration reads it back. */
export function formatDuration(ms: number): string {
  const [name, size] = UNITS.find(([, size]) => ms % size === 0) ?? ['second', SECOND];
  return count(ms / size, name);
}

/** `3 hours ago`, `in 5 minutes` or `just now`. */
export function formatRelative(time: number, now: number): string {
  const distance = Math.abs(time - now);
  if (distance < MINUTE) return time > now + SECOND ? 'in under a minute' : 'just now';
  const [name, size] = UNITS.find(([, size]) => distance >= size) ?? ['minute', MINUTE];
  const amount = count(Math.round(distance / size), name);
  return time > now ? `in ${amount}` : `${amount} ago`;
}

/** The time on this computer's clock, like `2000-06-07 14:05:09`. */
export function localTime(time = Date.now()): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}

/** In UTC and fit for a file's name, like `20000607-140509`. */
export function compactTime(time: number): string {
  const digits = new Date(time).toISOString().replace(/\D/g, '');
  return `${digits.slice(0, 8)}-${digits.slice(8, 14)}`;
}
