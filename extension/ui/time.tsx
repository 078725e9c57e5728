import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { formatRelative, MINUTE } from '../../shared/text/duration.ts';

const tick = signal(0);
setInterval(() => tick.value++, MINUTE / 2);

/** Made on first use, which takes some 30 ms. */
let dateTimeFormat: Intl.DateTimeFormat | undefined;

export function formatDateTime(time: number): string {
  dateTimeFormat ??= new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return dateTimeFormat.format(time);
}

/** `3 hours ago`, kept current, with the exact time as its tooltip. */
export function Time({ at }: { at: number }): VNode {
  void tick.value;
  return (
    <time
      dateTime={new Date(at).toISOString()}
      onPointerEnter={(event) => event.currentTarget.setAttribute('title', formatDateTime(at))}
    >
      {formatRelative(at, Date.now())}
    </time>
  );
}
