import { standalonePage } from '../../shared/diff/show/standalone.ts';
import { summarize } from '../../shared/diff/show/summary.ts';
import { comparisonFor, outboxMessagesFor } from '../../shared/watch/alerts/alerts.ts';
import type { CheckOutcome } from '../../shared/watch/check/outcome.ts';
import type { WatchState } from '../../shared/watch/state.ts';
import type { WatchWithSecrets } from '../../shared/watch/watch.ts';
import { digest } from '../files/digest.ts';
import type { WatchStore } from './store/store.ts';

type WatchWithId = WatchWithSecrets & { readonly id: string };

/** Stores the outbox messages of a check, its highlighted page and the line to print. */
export async function queueAlerts(
  listed: WatchWithId,
  before: WatchState,
  outcome: CheckOutcome,
  store: WatchStore,
): Promise<void> {
  // If a killed run's change is found again, it gets the same id, so its messages are replaced and not sent twice.
  const id = `${before.checkedAt ?? 0}-${listed.id}-${digest(outcome.snapshot?.bytes ?? '')}`;
  const messages = (await outboxMessagesFor(listed, outcome)).map((message, index) => ({
    ...message,
    id: `${id}-${index}`,
  }));
  await Promise.all([...messages.map((message) => store.outbox.put(message)), queueReport(id, listed, outcome, store)]);
}

/** Extracts the watch's id from a message id made by `queueAlerts`. */
export function watchIdOf(id: string): string {
  return id.split('-').slice(1, -2).join('-');
}

async function queueReport(id: string, listed: WatchWithId, outcome: CheckOutcome, store: WatchStore): Promise<void> {
  const { watch } = listed;
  const shown = (await Promise.all(outcome.alerts.map((kind) => comparisonFor(watch, kind, outcome)))).find(Boolean);
  if (!shown) return;
  const isMailed = watch.delivery?.email && watch.delivery.content;
  const time = new Date(outcome.state.checkedAt ?? 0).toISOString().replace(/[:.]/g, '');
  const page = isMailed ? undefined : `${listed.id}-${time}.html`;
  if (page) await store.writePage(page, standalonePage(shown, { color: watch.color }));
  const summary = outcome.comparison && summarize(outcome.comparison);
  await store.unreported.put({ id, watch: listed.id, summary, page });
}
