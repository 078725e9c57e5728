import * as v from 'valibot';
import { getOrCreate } from '../get-or-create.ts';
import { MINUTE } from '../text/duration.ts';
import { badValue } from '../text/values.ts';

export const WEEKDAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'] as const;
export const DAY_MINUTES = 24 * 60;
const WEEK_MINUTES = 7 * DAY_MINUTES;
const EVERY_DAY = [0, 1, 2, 3, 4, 5, 6];

const upTo = (most: number): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(most));

/** Hours of the wall clock, in minutes after midnight. Unless `to` is after `from`, they end on the next day. */
export const timeWindowSchema = v.object({
  /** The days on which it starts. Monday is 0. */
  days: v.pipe(v.array(upTo(6)), v.minLength(1)),
  from: upTo(DAY_MINUTES - 1),
  to: upTo(DAY_MINUTES),
});

export type TimeWindow = v.InferOutput<typeof timeWindowSchema>;

export interface TimeLimit {
  readonly during?: readonly TimeWindow[];
  readonly timeZone?: string;
}

const TIME = String.raw`\d{1,2}(?:[:.]\d\d)?(?: ?[ap]m)?`;
const PART = new RegExp(`(${TIME})-(${TIME})|([a-z]+)(?:-([a-z]+))?|[^ ,:]+`, 'g');
const DAY_GROUPS = new Map([
  ['daily', EVERY_DAY],
  ['weekdays', [0, 1, 2, 3, 4]],
  ['weekend', [5, 6]],
  ['weekends', [5, 6]],
]);
const EXAMPLE = 'Write it like Mon-Fri 9:00-17:30.';

/** Reads `Mon-Fri 9:00-12:00, 14:00-17:30; Sat`. Without days it means every day, and without hours the whole day. */
export function parseTimeWindows(text: string): TimeWindow[] {
  const windows = text.split(/[;\n]/).flatMap(parseGroup);
  if (windows.length === 0) throw badValue(`"${text}" names no days or hours. ${EXAMPLE}`);
  return windows;
}

function parseGroup(text: string): TimeWindow[] {
  const plain = text
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/ ?[-–—] ?| to /g, '-');
  const days = new Set<number>();
  const hours: Omit<TimeWindow, 'days'>[] = [];
  let order = '';
  for (const [part, from, to, first, last] of plain.matchAll(PART)) {
    if (from && to) hours.push(hoursOf(from, to));
    else if (first) for (const day of DAY_GROUPS.get(part) ?? daysOf(first, last ?? first)) days.add(day);
    else throw badValue(`"${part}" is neither a day nor a range of hours. ${EXAMPLE}`);
    order += from ? 'h' : 'd';
  }
  if (/dh+d|hd+h/.test(order)) throw badValue('Put a semicolon between days that have different hours.');
  if (!order) return [];
  const sorted = days.size > 0 ? [...days].sort() : EVERY_DAY;
  return (hours.length > 0 ? hours : [{ from: 0, to: DAY_MINUTES }]).map((each) => ({ days: sorted, ...each }));
}

function daysOf(first: string, last: string): number[] {
  const [start, end] = [dayOf(first), dayOf(last)];
  return Array.from({ length: ((end - start + 7) % 7) + 1 }, (_, index) => (start + index) % 7);
}

function dayOf(name: string): number {
  const day = name.length < 2 ? -1 : WEEKDAYS.findIndex((each) => `${each}s`.startsWith(name));
  if (day < 0) throw badValue(`"${name}" is not a day. ${EXAMPLE}`);
  return day;
}

function hoursOf(start: string, end: string): Omit<TimeWindow, 'days'> {
  const [from, to] = [minutesOf(start) % DAY_MINUTES, minutesOf(end) || DAY_MINUTES];
  // `9-5` may be an office day or a night, and `1-5pm` may start at either one o'clock.
  const isBare = (time: string): boolean => /^(?:[1-9]|1[0-2])(?:[:.]\d\d)?$/.test(time);
  const mixesClocks = (isBare(start) && end.endsWith('m')) || (start.endsWith('m') && isBare(end));
  if (mixesClocks || (isBare(start) && isBare(end) && to < from)) {
    throw badValue(`"${start}-${end}" can be read in two ways. Write it like 09:00-17:00 or 9am-5pm.`);
  }
  return { from, to };
}

function minutesOf(time: string): number {
  const [hour = 0, minute = 0] = time.match(/\d+/g)?.map(Number) ?? [];
  const hasHalf = time.endsWith('m');
  const minutes = (hasHalf ? (hour % 12) + (time.endsWith('pm') ? 12 : 0) : hour) * 60 + minute;
  if (minute > 59 || minutes > DAY_MINUTES || (hasHalf && hour > 12)) throw badValue(`"${time}" is not a time of day.`);
  return minutes;
}

/** As `parseTimeWindows` reads it. */
export function formatTimeWindow({ days, from, to }: TimeWindow): string {
  const name = (day: number): string => WEEKDAYS[day]?.replace(/(.)(..).*/, (_, a, b) => a.toUpperCase() + b) ?? '';
  const time = (minutes: number): string =>
    [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');
  const runs = days
    .filter((day) => !days.includes(day - 1))
    .map((first) => {
      let last = first;
      while (days.includes(last + 1)) last++;
      return last === first ? name(first) : `${name(first)}-${name(last)}`;
    });
  return from === 0 && to === DAY_MINUTES ? runs.join(', ') : `${runs.join(', ')} ${time(from)}-${time(to)}`;
}

/** Such as `only Mon-Fri 09:00-17:00 (Europe/Berlin)`. */
export function describeTimeLimit({ during = [], timeZone }: TimeLimit): string {
  return `only ${during.map(formatTimeWindow).join('; ')}${timeZone ? ` (${timeZone})` : ''}`;
}

const clocks = new Map<string, Intl.DateTimeFormat>();

function clockIn(timeZone: string): Intl.DateTimeFormat {
  const fields = { weekday: 'long', hour: 'numeric', minute: 'numeric', hourCycle: 'h23' } as const;
  return getOrCreate(clocks, timeZone, () => new Intl.DateTimeFormat('en-US', { ...fields, timeZone }));
}

export function parseTimeZone(text: string): string {
  try {
    clockIn(text.trim());
    return text.trim();
  } catch {
    throw badValue(`"${text}" is not a time zone. Write it like Europe/Berlin.`);
  }
}

function minuteOfWeek(at: number, timeZone?: string): number {
  const date = new Date(at);
  if (!timeZone) return ((date.getDay() + 6) % 7) * DAY_MINUTES + date.getHours() * 60 + date.getMinutes();
  const parts = Object.fromEntries(
    clockIn(timeZone)
      .formatToParts(date)
      .map(({ type, value }) => [type, value.toLowerCase()]),
  );
  return dayOf(parts.weekday ?? '') * DAY_MINUTES + Number(parts.hour) * 60 + Number(parts.minute);
}

/** The first moment, from `at` on, at which a watch may be checked. */
export function nextAllowedTime({ during, timeZone }: TimeLimit, at: number): number {
  if (!during?.length) return at;
  for (let time = at; ; ) {
    const minute = minuteOfWeek(time, timeZone);
    const waits = during.flatMap(({ days, from, to }) =>
      days.map((day) => {
        const sinceStart = (minute - day * DAY_MINUTES - from + WEEK_MINUTES) % WEEK_MINUTES;
        return sinceStart < to - from + (to > from ? 0 : DAY_MINUTES) ? 0 : WEEK_MINUTES - sinceStart;
      }),
    );
    const wait = Math.min(...waits);
    if (wait === 0) return time;
    const after = (minutes: number): number => time - (time % MINUTE) + minutes * MINUTE;
    const clocksChange = minuteOfWeek(after(wait), timeZone) !== (minute + wait) % WEEK_MINUTES;
    // Clocks are changed on a quarter of an hour, so steps of that size miss no window.
    time = after(clocksChange ? Math.min(wait, 15 - (minute % 15)) : wait);
  }
}

export function isAllowedTime(limit: TimeLimit, at: number): boolean {
  return nextAllowedTime(limit, at) === at;
}
