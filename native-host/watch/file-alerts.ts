import { standalonePage } from '../../shared/diff/show/standalone.ts';
import { summarize } from '../../shared/diff/show/summary.ts';
import { comparisonFor, lettersFor } from '../../shared/watch/alerts.ts';
import type { Outcome } from '../../shared/watch/outcome.ts';
import type { WatchState } from '../../shared/watch/state.ts';
import { digest } from '../files/digest.ts';
import type { Listed } from './list-file.ts';
import type { Store } from './store.ts';

/** Puts on disk all that the user is to get from a check: letters, the highlighted page, and the line to print. */
export async function fileAlerts(listed: Listed, before: WatchState, outcome: Outcome, store: Store): Promise<void> {
  // The same when a killed run's change is found again, so that it replaces its letters and is not sent twice.
  const id = `${before.checkedAt ?? 0}-${listed.id}-${digest(outcome.snapshot?.bytes ?? '')}`;
  const letters = (await lettersFor(listed, outcome)).map((letter, index) => ({ ...letter, id: `${id}-${index}` }));
  await Promise.all([...letters.map((letter) => store.outbox.put(letter)), fileNews(id, listed, outcome, store)]);
}

/** The id of the watch, out of the id that `fileAlerts` gave a letter. */
export function watchOfLetter(id: string): string {
  return id.split('-').slice(1, -2).join('-');
}

async function fileNews(id: string, listed: Listed, outcome: Outcome, store: Store): Promise<void> {
  const { watch } = listed;
  const shown = (await Promise.all(outcome.alerts.map((kind) => comparisonFor(watch, kind, outcome)))).find(Boolean);
  if (!shown) return;
  const isMailed = watch.delivery?.email && watch.delivery.content;
  const time = new Date(outcome.state.checkedAt ?? 0).toISOString().replace(/[:.]/g, '');
  const page = isMailed ? undefined : `${listed.id}-${time}.html`;
  if (page) await store.writePage(page, standalonePage(shown, { color: watch.color }));
  const summary = outcome.comparison && summarize(outcome.comparison.changes);
  await store.unreported.put({ id, watch: listed.id, summary, page });
}
