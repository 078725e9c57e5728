import { LIMITS } from '../../../shared/limits.ts';
import type { Receipt } from '../../../shared/watch/hand-over/hand-over.ts';
import { isSameReading } from '../../../shared/watch/price/reading.ts';
import { MOST_READINGS } from '../../../shared/watch/price/reading-history.ts';
import type { KeptReport } from './record.ts';

/** Whether a later report says all that `last` does. `before` is the one before it. */
function isSuperseded({ report, page }: KeptReport, before: KeptReport | undefined, next: KeptReport): boolean {
  const earlier = before?.report.reading;
  const isNewReading = report.reading && !(earlier && isSameReading(earlier, report.reading));
  // A change is relative to the page before it, so that page stays.
  const isPageReplaced = !page || (next.page !== undefined && !next.report.summary);
  return report.alerts.length === 0 && !isNewReading && isPageReplaced;
}

/** Adds a report. Checks that found nothing take no room, and the oldest versions keep only their number and messages. */
export function withReport(reports: readonly KeptReport[], next: KeptReport): KeptReport[] {
  const kept = [...reports];
  for (let last = kept.at(-1); last && isSuperseded(last, kept.at(-2), next); last = kept.at(-1)) kept.pop();
  kept.push(next);
  const oldestKept = kept.filter(({ page }) => page).at(-LIMITS.uncollectedVersions);
  const cut = oldestKept ? kept.indexOf(oldestKept) : 0;
  const older = kept
    .slice(0, cut)
    .filter(({ report }, at) => report.messages.length > 0 || (report.reading && at >= cut - MOST_READINGS))
    .map(({ report, page, ...rest }) => ({
      ...rest,
      report: { ...report, state: { checkedAt: report.state.checkedAt } },
    }));
  return [...older, ...kept.slice(cut)];
}

/** What is left of the reports when their pages must go. */
export function receiptFor(reports: readonly KeptReport[]): Receipt | undefined {
  const { fingerprint, messages = [] } = reports.findLast(({ report }) => report.fingerprint)?.report ?? {};
  return fingerprint ? { fingerprint, unsent: messages.map(({ to }) => to.kind) } : undefined;
}
