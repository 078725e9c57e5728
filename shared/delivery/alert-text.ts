import type { DiffPiece } from '../diff/change.ts';
import { textWithout } from '../diff/show/excerpt.ts';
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
export function detailsOf(alert: Alert, maxLength: number): string {
  const { summary = '', pages, isSummaryWhole } = alert;
  const changes = pages ?? alert.changes ?? [];
  const total = alert.pageCount ?? changes.length;
  if (total === 0 || isSummaryWhole) return shorten(summary, maxLength);
  // A long list is cut off, so the summary goes first. A single change needs none.
  const lead = total > 1 && summary ? [shorten(summary, Math.floor(maxLength / 2))] : [];
  const shown: string[] = [];
  const rest = (): string => `… and ${count(total - shown.length, 'more change')}`;
  let left = maxLength - rest().length - 4 - lead.join('').length;
  for (const change of changes) {
    const length = Math.floor(maxLength / 2) - 40;
    const text = 'url' in change ? describePage(change, length) : describeChange(change, length);
    left -= text.length + 2;
    if (left < 0) return [...lead, ...shown, rest()].join('\n\n');
    shown.push(text);
  }
  return [...lead, ...shown, ...(shown.length < total ? [rest()] : [])].join('\n\n');
}

const PAGE_LABELS = { added: 'New', changed: 'Changed', removed: 'Removed' } as const;

function describePage({ kind, title, url, summary }: NonNullable<Alert['pages']>[number], length: number): string {
  return shorten([`${PAGE_LABELS[kind]}: ${oneLine(title)}`, url, summary].filter(Boolean).join('\n'), length);
}

function describeChange({ kind, excerpt }: NonNullable<Alert['changes']>[number], length: number): string {
  const line = (label: string, without: DiffPiece['kind']): string =>
    `${label}: ${shorten(textWithout(without, excerpt), length)}`;
  if (kind === 'changed') return `${line('Now', 'removed')}\n${line('Was', 'added')}`;
  return kind === 'added' ? line('New', 'removed') : line('Removed', 'added');
}

/**
 * Web Secretary's `Name - 4 Sep 98 (Fri)`, in local time. For a failure or recovery, the headline replaces the name.
 * A change's summary comes last, so that mail filters written for Web Secretary still match.
 */
export function subjectOf(alert: Alert): string {
  const [weekday, month, day, year = ''] = new Date(alert.at).toDateString().split(' ');
  const isPage = alert.kind === 'changed' || alert.kind === 'page';
  const what = isPage ? oneLine(alert.name) : `${alert.kind === 'failed' ? 'Warning: ' : ''}${headlineOf(alert)}`;
  const news = alert.kind === 'changed' && alert.summary ? `: ${oneLine(alert.summary)}` : '';
  return `${what} - ${Number(day)} ${month} ${year.slice(-2)} (${weekday})${news}`;
}
