import { readSnapshot } from '../../../shared/diff/read/content.ts';
import { summarize } from '../../../shared/diff/show/summary.ts';
import { PDF_START, startOf } from '../../../shared/html/signatures.ts';
import { shorten } from '../../../shared/text/format.ts';
import { outboxMessagesFor } from '../../../shared/watch/alerts/alerts.ts';
import { trimHistory, unreadVersions, withVersion } from '../../../shared/watch/history.ts';
import { defaultName } from '../../../shared/watch/new-watch.ts';
import type { Watch } from '../../../shared/watch/watch.ts';
import { commit, putHistory } from '../../storage/watch/histories.ts';
import { addReading } from '../../storage/watch/readings.ts';
import { historyCap } from '../../storage/watch/settings.ts';
import { packSnapshot } from '../../storage/watch/snapshots.ts';
import { inheritSheets } from '../../storage/watch/style-sheets.ts';
import { putWatch, type StoredWatch, watchAddress } from '../../storage/watch/watches.ts';
import type { Attempt } from './attempt.ts';

/** A title comes early, and reading all of a large page for it would take gigabytes. */
const TITLE_BYTES = 500_000;

function comparisonKey({ track, url, rendered, rules, ignoreLists, conditions }: Watch): string {
  return JSON.stringify([track, url, rendered, rules, ignoreLists, conditions]);
}

/**
 * Stores the state, snapshot and messages of a check in one transaction, so an interrupted check can simply be
 * repeated. Stores nothing and returns false if the watch was deleted, or its rules or user changed, during the check.
 */
export async function recordCheck(
  { row: checked, secrets }: StoredWatch,
  { outcome, needsTab }: Attempt,
  dueAt?: number,
): Promise<boolean> {
  const { id } = checked;
  const { snapshot, comparison, state, status, reading, movement } = outcome;
  const packed = snapshot && (await packSnapshot(id, state.checkedAt ?? Date.now(), snapshot));
  const cap = packed && (await historyCap.get());
  const unnamed = status === 'new' && checked.watch.name === defaultName(checked.watch.url);
  // A PDF gives no title, and reading it may fail on a limit.
  const title =
    unnamed &&
    snapshot &&
    !PDF_START.test(startOf(snapshot.bytes)) &&
    (await readSnapshot({ ...snapshot, bytes: snapshot.bytes.subarray(0, TITLE_BYTES) })).title;
  const messages = await outboxMessagesFor({ watch: checked.watch, secrets }, outcome);

  return commit(async (tx) => {
    const row = await tx.objectStore('watches').get(id);
    const { login } = (await tx.objectStore('watchSecrets').get(id))?.secrets ?? {};
    if (!row || comparisonKey(row.watch) !== comparisonKey(checked.watch) || login?.user !== secrets.login?.user)
      return false;
    const watch = { ...row.watch, ...(needsTab && { rendered: true }), ...(title && { name: shorten(title, 200) }) };
    const fromSnapshot = snapshot && { startsOver: undefined, landsAt: watchAddress(snapshot.url) };
    await putWatch(tx, { ...row, ...fromSnapshot, watch, state }, dueAt);
    await Promise.all(messages.map((message) => tx.objectStore('outbox').put({ ...message, watchId: id })));
    if (reading) await addReading(tx, id, state.checkedAt ?? Date.now(), reading);
    if (!packed || !cap) return true;

    const previous = await tx.objectStore('histories').get(id);
    // The clock may have been set back.
    const at = Math.max(packed.at, (previous?.versions.at(-1)?.at ?? 0) + 1);
    const summary = comparison && summarize(comparison);
    const hasConditions = Object.values(watch.conditions ?? {}).some((value) => value !== undefined);
    let history = withVersion(
      previous,
      {
        at,
        size: packed.gzip.length,
        summary,
        minor: outcome.minor?.length || undefined,
        value: reading?.value,
        movement: summary ? movement : undefined,
      },
      hasConditions,
      watch.conditions?.fallsBy ? state.peak : undefined,
    );
    if (status === 'new' && unreadVersions(history).length === 0) history = { ...history, readAt: at };
    await tx.objectStore('snapshots').put({ ...packed, at });
    if (previous) await inheritSheets(tx, previous, at, status !== 'same');
    await putHistory(tx, { ...previous, id, ...trimHistory(history, cap) }, previous);
    return true;
  });
}
