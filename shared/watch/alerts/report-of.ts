import { fingerprint } from '../../diff/read/content.ts';
import { summarize } from '../../diff/show/summary.ts';
import type { CheckOutcome } from '../check/outcome.ts';
import type { CheckReport } from '../check-report.ts';
import type { WatchWithSecrets } from '../watch.ts';
import { outboxMessagesFor } from './alerts.ts';

export async function reportOf(checked: WatchWithSecrets, outcome: CheckOutcome): Promise<CheckReport> {
  const { status, state, comparison, minor, reading, movement, alerts } = outcome;
  return {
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
}
