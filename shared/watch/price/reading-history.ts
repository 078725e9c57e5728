import * as v from 'valibot';
import { writeCsv } from '../../text/csv.ts';
import { isSameCurrency, isSameReading, type Reading, readingSchema } from './reading.ts';

/** A reading, and when it was first seen. It holds until the next one. */
export const datedReadingSchema = v.object({ at: v.number(), ...readingSchema.entries });
export type DatedReading = v.InferOutput<typeof datedReadingSchema>;

/** Past this many, the oldest readings are dropped. */
export const MOST_READINGS = 10_000;

/** The history after a check, oldest first. It is the same array when the check adds nothing. */
export function withReading(history: DatedReading[], reading: Reading | undefined, at: number): DatedReading[] {
  const last = history.at(-1);
  if (!reading || (last && isSameReading(last, reading))) return history;
  // The clock may have been set back.
  return [...history, { at: Math.max(at, (last?.at ?? -1) + 1), ...reading }].slice(-MOST_READINGS);
}

/** The readings that have a value in the newest currency, and so can share a chart. */
export function comparableReadings(history: readonly DatedReading[]): (DatedReading & { value: number })[] {
  const valued = history.filter((each): each is DatedReading & { value: number } => each.value !== undefined);
  const newest = valued.at(-1) ?? {};
  return valued.filter((each) => isSameCurrency(each, newest));
}

export function readingsAsCsv(readings: readonly DatedReading[]): string {
  const rows = readings.map(({ at, value = '', currency = '', availability = '' }) =>
    [new Date(at).toISOString(), value, currency, availability].map(String),
  );
  return writeCsv([['time', 'value', 'currency', 'availability'], ...rows]);
}
