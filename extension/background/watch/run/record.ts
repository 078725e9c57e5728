import { shorten } from '../../../../shared/text/format.ts';
import { reportsOf } from '../../../../shared/watch/alerts/reports-of.ts';
import type { CheckOutcome } from '../../../../shared/watch/check/outcome.ts';
import { withoutRepeats } from '../../../../shared/watch/hand-over/exchange.ts';
import { defaultName } from '../../../../shared/watch/new-watch.ts';
import { pageTitleOf } from '../../../../shared/watch/page-title.ts';
import { pausesWatch } from '../../../../shared/watch/state.ts';
import type { Watch, WatchSecrets } from '../../../../shared/watch/watch.ts';
import { storeReport } from '../../../storage/watch/check-reports.ts';
import { groupCommit } from '../../../storage/watch/group-commit.ts';
import { commit } from '../../../storage/watch/histories.ts';
import { historyCap } from '../../../storage/watch/settings.ts';
import { digestOf, packSnapshot } from '../../../storage/watch/snapshots.ts';
import { putWatch, type StoredWatch, watchAddress } from '../../../storage/watch/watches.ts';
import { type CheckedBy, submitCheck } from '../hand-over/exchanges.ts';

function comparisonKey(watch: Watch, { login, body }: WatchSecrets): string {
  const { track, url, method, rendered, steps, rules, ignoreLists, conditions } = watch;
  return JSON.stringify([track, url, method, body, login?.user, rendered, steps, rules, ignoreLists, conditions]);
}

/**
 * Stores the state, snapshot and messages of a check in one transaction, so an interrupted check can simply be
 * repeated. Stores nothing and returns false if the watch was deleted, or its rules or request changed, during the
 * check, or if the host has checked it meanwhile.
 */
export async function recordCheck(
  stored: StoredWatch,
  outcome: CheckOutcome,
  checkedBy: CheckedBy,
  dueAt?: number,
): Promise<boolean> {
  const { row: checked, secrets } = stored;
  const { id } = checked;
  const { snapshot, state, status } = outcome;
  const at = state.checkedAt ?? Date.now();
  const checks = await Promise.all(
    (await reportsOf({ watch: checked.watch, secrets }, outcome)).map(async ({ report, page }) => ({
      report,
      packed: page && { ...(await packSnapshot(id, at, page)), digest: await digestOf(page) },
    })),
  );
  const hasPage = checks.some(({ packed }) => packed);
  const cap = hasPage ? await historyCap.get() : undefined;
  const unnamed = status === 'new' && checked.watch.name === defaultName(checked.watch.url);
  const title = unnamed && snapshot && (await pageTitleOf(snapshot));
  const isSubmitted = checkedBy === 'both' && outcome.alerts.length > 0;
  const isStored = isSubmitted ? await submitCheck(stored, checks) : undefined;
  if (isStored !== undefined) return isStored;

  // A page or a message may be too large to store, which must not fail other checks.
  return (hasPage || outcome.alerts.length > 0 ? commit : groupCommit)(async (tx) => {
    const [row, current, handedOver] = await Promise.all([
      tx.objectStore('watches').get(id),
      tx.objectStore('watchSecrets').get(id),
      tx.objectStore('handOvers').get(id),
    ]);
    if (!row || comparisonKey(row.watch, current?.secrets ?? {}) !== comparisonKey(checked.watch, secrets))
      return false;
    const watch = {
      ...row.watch,
      ...(pausesWatch(state) && { paused: true }),
      ...(title && { name: shorten(title, 200) }),
    };
    const fromSnapshot = snapshot && { startsOver: undefined, landsAt: watchAddress(snapshot.url) };
    await putWatch(tx, { ...row, ...fromSnapshot, watch, state }, dueAt);
    const { receipt, ...handOver } = handedOver ?? { id };
    const isAlone = hasPage && (isSubmitted || checkedBy === 'unknown');
    if (isAlone || (receipt && status !== 'failed'))
      await tx.objectStore('handOvers').put({ ...handOver, ...(isAlone && { aloneAt: at }) });
    for (const { report, packed } of checks)
      await storeReport(tx, { id, watch }, withoutRepeats(report, receipt), packed, cap);
    return true;
  });
}
