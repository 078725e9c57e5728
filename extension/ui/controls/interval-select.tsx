import type { VNode } from 'preact';
import { DAY, formatDuration, HOUR, MINUTE } from '../../../shared/text/duration.ts';
import { Select, type SelectAttributes } from './field.tsx';

const INTERVALS = [MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 7 * DAY];

export function describeInterval(ms: number): string {
  return `Every ${formatDuration(ms).replace(/^1 /, '')}`;
}

interface IntervalSelectProps extends SelectAttributes {
  /** In milliseconds, or 0 for never. */
  readonly value: number;
  readonly shortest?: number;
  /** Offers 0 under this name. */
  readonly never?: string;
  onChange(ms: number): unknown;
}

export function IntervalSelect({ value, shortest = 0, never, ...select }: IntervalSelectProps): VNode {
  const choices = new Set([...INTERVALS.filter((ms) => ms >= shortest), value].filter(Boolean).sort((a, b) => a - b));
  const options = [...choices].map((ms) => [ms, describeInterval(ms)] as const);
  return <Select value={value} options={never ? [[0, never], ...options] : options} {...select} />;
}
