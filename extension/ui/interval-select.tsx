import type { VNode } from 'preact';
import { DAY, formatDuration, HOUR, MINUTE } from '../../shared/text/duration.ts';

const INTERVALS = [MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 7 * DAY];

export function describeInterval(ms: number): string {
  return `Every ${formatDuration(ms).replace(/^1 /, '')}`;
}

interface IntervalSelectProps {
  /** In milliseconds, or 0 for never. */
  readonly value: number;
  readonly shortest?: number;
  /** Offers 0 under this name. */
  readonly never?: string;
  onChange(ms: number): unknown;
}

export function IntervalSelect({ value, shortest = 0, never, onChange }: IntervalSelectProps): VNode {
  const choices = new Set([...INTERVALS.filter((ms) => ms >= shortest), value].filter(Boolean).sort((a, b) => a - b));
  return (
    <select value={value} onChange={(event) => onChange(Number(event.currentTarget.value))}>
      {never && <option value={0}>{never}</option>}
      {[...choices].map((ms) => (
        <option key={ms} value={ms}>
          {describeInterval(ms)}
        </option>
      ))}
    </select>
  );
}
