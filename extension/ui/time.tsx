import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { formatRelative, MINUTE } from '../../shared/text/duration.ts';

const tick = signal(0);
setInterval(() => tick.value++, MINUTE / 2);

const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function formatMoment(time: number): string {
  return moment.format(time);
}

/** `3 hours ago`, kept current, with the exact time as its tooltip. */
export function Time({ at }: { at: number }): VNode {
  void tick.value;
  return (
    <time dateTime={new Date(at).toISOString()} title={formatMoment(at)}>
      {formatRelative(at, Date.now())}
    </time>
  );
}
