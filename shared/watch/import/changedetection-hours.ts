import * as v from 'valibot';
import { groupBy } from '../../group-by.ts';
import { DAY_MINUTES, parseTimeZone, type TimeWindow, WEEKDAYS } from '../time-windows.ts';
import type { ForeignWatch } from './convert.ts';

const amount = v.nullish(v.pipe(v.union([v.number(), v.string()]), v.transform(Number), v.integer(), v.minValue(0)), 0);
const daySchema = v.object({
  start_time: v.pipe(v.string(), v.regex(/^(?:[01]?\d|2[0-3]):[0-5]\d$/)),
  duration: v.object({ hours: amount, minutes: amount }),
});
const enabledSchema = v.looseObject({ enabled: v.literal(true) });

/** Reads a `time_schedule_limit`, which gives each day a start and a duration. */
export function hoursOf(limit: unknown, defaultZone: unknown): Pick<ForeignWatch, 'during' | 'timeZone' | 'losses'> {
  if (!v.is(enabledSchema, limit)) return { losses: [] };
  const lost = { losses: ['The days and hours to which its checks are limited.'] };
  try {
    const windows = WEEKDAYS.flatMap((name, day) =>
      v.is(enabledSchema, limit[name]) ? windowOf(limit[name], day) : [],
    );
    const during = groupBy(windows, ({ from, to }) => `${from} ${to}`).map((same) => ({
      ...(same[0] as TimeWindow),
      days: same.flatMap(({ days }) => days),
    }));
    const timeZone = parseTimeZone(String(limit.timezone || defaultZone || 'UTC'));
    return during.length > 0 ? { during, timeZone, losses: [] } : lost;
  } catch {
    return lost;
  }
}

function windowOf(entry: unknown, day: number): TimeWindow[] {
  const { start_time, duration } = v.parse(daySchema, entry);
  const [hour = 0, minute = 0] = start_time.split(':').map(Number);
  const from = hour * 60 + minute;
  const length = Math.min(duration.hours * 60 + duration.minutes, DAY_MINUTES);
  return length > 0 ? [{ days: [day], from, to: (from + length) % DAY_MINUTES || DAY_MINUTES }] : [];
}
