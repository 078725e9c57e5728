import type { Alert, AlertKind, OutboxMessage } from '../../delivery/message.ts';
import { type Comparison, compareSnapshots } from '../../diff/compare.ts';
import { visibleText } from '../../diff/read/content.ts';
import { excerpt } from '../../diff/show/excerpt.ts';
import { highlightPage } from '../../diff/show/highlight.ts';
import { summarize } from '../../diff/show/summary.ts';
import { withoutLogin } from '../../net/address.ts';
import type { CheckOutcome } from '../check/outcome.ts';
import { rulesOf } from '../ignore-words.ts';
import type { Watch, WatchWithSecrets } from '../watch.ts';
import { subscriptionsOf } from './subscriptions.ts';

/** What an alert shows, if it is about a page. For `Diff = none` that is the page against itself. */
export async function comparisonFor(
  watch: Watch,
  kind: AlertKind,
  { comparison, snapshot }: CheckOutcome,
): Promise<Comparison | undefined> {
  if (kind === 'page') return snapshot && compareSnapshots(snapshot, snapshot, rulesOf(watch));
  return kind === 'changed' ? comparison : undefined;
}

function alertOf(watch: Watch, kind: AlertKind, outcome: CheckOutcome, shown?: Comparison): Alert {
  const { checkedAt = 0, failure } = outcome.state;
  const alert = { kind, name: watch.name, url: new URL(withoutLogin(watch.url)).href, at: checkedAt };
  if (!shown) return { ...alert, summary: failure?.message };
  if (kind === 'page') return { ...alert, summary: visibleText(shown.after) };
  const changes = shown.changes.map(({ pieces, context, ...change }) => ({
    ...change,
    excerpt: excerpt({ pieces, context }),
  }));
  return { ...alert, summary: summarize(shown), changes, ...(shown.summary && { isSummaryWhole: true }) };
}

/** One message for each alert and recipient. Only recipients who may get content get more than the name and link. */
export async function outboxMessagesFor(
  { watch, secrets }: WatchWithSecrets,
  outcome: CheckOutcome,
): Promise<OutboxMessage[]> {
  const { email = [], content, muteFailures } = watch.delivery ?? {};
  const subscriptions = subscriptionsOf({ watch, secrets });
  if (subscriptions.length === 0) return [];
  const recipients = subscriptions.map(({ key }) => key);
  const comparisons = await Promise.all(outcome.alerts.map((kind) => comparisonFor(watch, kind, outcome)));

  return outcome.alerts.flatMap((kind, order) => {
    if (muteFailures && (kind === 'failed' || kind === 'recovered')) return [];
    const whole = alertOf(watch, kind, outcome, comparisons[order]);
    const { summary, changes, isSummaryWhole, ...bare } = whole;
    const shown = content && email.length > 0 ? comparisons[order] : undefined;
    const { color } = watch;
    const page = shown && { html: highlightPage(shown, { color }), url: outcome.snapshot?.url ?? bare.url, color };
    return subscriptions.map(({ to, content }): OutboxMessage => {
      const alert = content ? { ...whole, ...(to.kind === 'mail' && { page }) } : bare;
      // Sorted by id, messages are in the order of their alerts.
      return { id: `${bare.at}-${order}-${crypto.randomUUID()}`, alert, to, recipients, dueAt: bare.at, attempts: 0 };
    });
  });
}
