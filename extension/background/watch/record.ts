import { readSnapshot } from '../../../shared/diff/read/content.ts';
import { PDF_START, startOf } from '../../../shared/html/signatures.ts';
import { shorten } from '../../../shared/text/format.ts';
import { reportOf } from '../../../shared/watch/alerts/report-of.ts';
import type { CheckOutcome } from '../../../shared/watch/check/outcome.ts';
import { defaultName } from '../../../shared/watch/new-watch.ts';
import type { Watch, WatchSecrets } from '../../../shared/watch/watch.ts';
import { storeReport } from '../../storage/watch/check-reports.ts';
import { commit } from '../../storage/watch/histories.ts';
import { historyCap } from '../../storage/watch/settings.ts';
import { packSnapshot } from '../../storage/watch/snapshots.ts';
import { putWatch, type StoredWatch, watchAddress } from '../../storage/watch/watches.ts';

/** A title comes early, and reading all of a large page for it would take gigabytes. */
const TITLE_BYTES = 500_000;

function comparisonKey(watch: Watch, { login, body }: WatchSecrets): string {
  const { track, url, method, rendered, steps, rules, ignoreLists, conditions } = watch;
  return JSON.stringify([track, url, method, body, login?.user, rendered, steps, rules, ignoreLists, conditions]);
}

/**
 * Stores the state, snapshot and messages of a check in one transaction, so an interrupted check can simply be
 * repeated. Stores nothing and returns false if the watch was deleted, or its rules or request changed, during the check.
 */
export async function recordCheck(
  { row: checked, secrets }: StoredWatch,
  outcome: CheckOutcome,
  dueAt?: number,
): Promise<boolean> {
  const { id } = checked;
  const { snapshot, nextBaseline, state, status } = outcome;
  const isRefused = state.failure?.code === 'sign-in-failed';
  const packed = snapshot && (await packSnapshot(id, state.checkedAt ?? Date.now(), snapshot));
  const next = nextBaseline && (await packSnapshot(id, state.checkedAt ?? Date.now(), nextBaseline));
  const cap = (packed || next) && (await historyCap.get());
  const unnamed = status === 'new' && checked.watch.name === defaultName(checked.watch.url);
  // A PDF gives no title, and reading it may fail on a limit.
  const title =
    unnamed &&
    snapshot &&
    !PDF_START.test(startOf(snapshot.bytes)) &&
    (await readSnapshot({ ...snapshot, bytes: snapshot.bytes.subarray(0, TITLE_BYTES) })).title;
  const report = await reportOf({ watch: checked.watch, secrets }, outcome);

  return commit(async (tx) => {
    const row = await tx.objectStore('watches').get(id);
    const current = (await tx.objectStore('watchSecrets').get(id))?.secrets ?? {};
    if (!row || comparisonKey(row.watch, current) !== comparisonKey(checked.watch, secrets)) return false;
    const watch = { ...row.watch, ...(isRefused && { paused: true }), ...(title && { name: shorten(title, 200) }) };
    const fromSnapshot = snapshot && { startsOver: undefined, landsAt: watchAddress(snapshot.url) };
    await putWatch(tx, { ...row, ...fromSnapshot, watch, state }, dueAt);
    await storeReport(tx, { id, watch }, report, packed, cap);
    if (next)
      await storeReport(
        tx,
        { id, watch },
        { id: report.id, status: 'new', state, alerts: [], messages: [] },
        next,
        cap,
      );
    return true;
  });
}
