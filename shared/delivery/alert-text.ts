import type { DiffPiece } from '../diff/change.ts';
import { textWithout } from '../diff/show/summary.ts';
import { count, shorten } from '../text/format.ts';
import { oneLine } from '../text/one-line.ts';
import type { Alert } from './message.ts';

const HEADLINES: Readonly<Record<Alert['kind'], string>> = {
  changed: 'has changed',
  page: 'was checked',
  failed: 'could not be checked',
  recovered: 'can be checked again',
};

/** Such as `Harbour news has changed`, on one line. */
export function headlineOf({ name, kind }: Alert): string {
  return `${shorten(oneLine(name), 150)} ${HEADLINES[kind]}`;
}

/** What an alert says beyond its name and link, as plain lines of at most `maxLength` characters in all. */
export function detailsOf({ summary = '', changes = [] }: Alert, maxLength: number): string {
  if (changes.length === 0) return shorten(summary, maxLength);
  const shown: string[] = [];
  const rest = (): string => `… and ${count(changes.length - shown.length, 'more change')}`;
  let left = maxLength - rest().length - 2;
  for (const change of changes) {
    const text = describeChange(change, Math.floor(maxLength / 2) - 40);
    left -= text.length + 2;
    if (left < 0) return [...shown, rest()].join('\n\n');
    shown.push(text);
  }
  return shown.join('\n\n');
}

function describeChange({ kind, excerpt }: NonNullable<Alert['changes']>[number], length: number): string {
  const line = (label: string, without: DiffPiece['kind']): string =>
    `${label}: ${shorten(textWithout(without, excerpt), length)}`;
  if (kind === 'changed') return `${line('Now', 'removed')}\n${line('Was', 'added')}`;
  return kind === 'added' ? line('New', 'removed') : line('Removed', 'added');
}

/**
 * Web Secretary's `Name - 4 Sep 98 (Fri)`, in local time. For a failure or recovery, the headline replaces the name.
 */
export function subjectOf(alert: Alert): string {
  const [weekday, month, day, year = ''] = new Date(alert.at).toDateString().split(' ');
  const isPage = alert.kind === 'changed' || alert.kind === 'page';
  const what = isPage ? oneLine(alert.name) : `${alert.kind === 'failed' ? 'Warning: ' : ''}${headlineOf(alert)}`;
  return `${what} - ${Number(day)} ${month} ${year.slice(-2)} (${weekday})`;
}
