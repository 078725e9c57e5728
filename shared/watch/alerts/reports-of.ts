import { fingerprint } from '../../diff/read/content.ts';
import { summarize } from '../../diff/show/summary.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import type { CheckOutcome } from '../check/outcome.ts';
import type { CheckReport } from '../check-report.ts';
import type { WatchWithSecrets } from '../watch.ts';
import { outboxMessagesFor } from './alerts.ts';

/** The report of a check with its page. A second one follows with the new baseline, where the way of reading changed. */
export async function reportsOf(
  checked: WatchWithSecrets,
  outcome: CheckOutcome,
): Promise<{ report: CheckReport; page?: Snapshot }[]> {
  const { status, state, comparison, minor, reading, movement, alerts, snapshot, nextBaseline } = outcome;
  const report: CheckReport = {
    id: crypto.randomUUID(),
    status,
    state,
    summary: comparison && summarize(comparison),
    fingerprint: comparison && fingerprint(comparison.after),
    minor: minor?.length || undefined,
    reading,
    movement,
    alerts: [...alerts],
    messages: await outboxMessagesFor(checked, outcome),
  };
  const fresh: CheckReport = { id: `${report.id}-new`, status: 'new', state, alerts: [], messages: [] };
  return [{ report, page: snapshot }, ...(nextBaseline ? [{ report: fresh, page: nextBaseline }] : [])];
}
