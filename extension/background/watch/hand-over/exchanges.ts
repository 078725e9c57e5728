// The caller of each of these holds the lock of the watch.
import { codeOf, messageOf } from '../../../../shared/trouble.ts';
import type { CheckReport } from '../../../../shared/watch/check-report.ts';
import {
  exchange,
  type HandOverContext,
  isWithHost,
  submit,
  wantsFreshCopy,
} from '../../../../shared/watch/hand-over/exchange.ts';
import type { CollectedReport, Standing } from '../../../../shared/watch/hand-over/hand-over.ts';
import { announce } from '../../../storage/announce.ts';
import type { SnapshotRow } from '../../../storage/tables/watches.ts';
import { changeHandOver, toPackedPage } from '../../../storage/watch/hand-overs.ts';
import { commit } from '../../../storage/watch/histories.ts';
import { readScheduleState } from '../../../storage/watch/schedule-state.ts';
import { findSnapshot } from '../../../storage/watch/snapshots.ts';
import { getStoredWatch, putWatch, type StoredWatch } from '../../../storage/watch/watches.ts';
import { notifyBatched, notifyOutcome } from '../follow-up/notifications.ts';
import { keepSheetsSoon } from '../follow-up/style-sheets.ts';
import { updateTraits } from '../follow-up/traits.ts';
import { announceSoon } from '../pace.ts';
import { handOverContext, withLanguages } from './context.ts';

/** Announced when the host has been given a watch that it has yet to try. */
export const UNTRIED = 'untried-watches';
const ATTEMPTS = 3;
/** The watches whose last alert could not be given to the host. */
const unsubmitted = new Set<string>();
/** The trial after which each watch was made due for a fresh copy. */
const madeDue = new Map<string, number | undefined>();

/** Does for the host's checks what follows a check in the browser, once for all of them. */
async function afterCollecting(id: string, collected: readonly CollectedReport[]): Promise<void> {
  announceSoon(id);
  const ofHost = collected.filter(({ isOwn }) => !isOwn);
  const stored = await getStoredWatch(id);
  if (!stored || ofHost.length === 0) return;
  const { row, history } = stored;
  const summary = ofHost.findLast(({ report }) => report.summary)?.report.summary;
  const hasFailed = row.state.failure && ofHost.some(({ report }) => report.alerts.includes('failed'));
  await notifyOutcome(row, { alerts: hasFailed ? ['failed'] : [], state: row.state, summary }, notifyBatched);
  const newest = ofHost.some(({ page }) => page) && !row.startsOver && history?.versions.at(-1);
  const copy = newest && (await findSnapshot(id, newest.at));
  if (!copy) return;
  await updateTraits(stored, copy);
  keepSheetsSoon(id, row.watch.url);
}

async function withContext<Result>(id: string, work: (context: HandOverContext) => Promise<Result>): Promise<Result> {
  const collected: CollectedReport[] = [];
  try {
    return await work(await handOverContext((each) => collected.push(each)));
  } finally {
    if (collected.length > 0) await afterCollecting(id, collected).catch(console.warn);
  }
}

export function noteStanding(id: string, standing?: Standing): Promise<void> {
  return changeHandOver(id, { agreement: standing?.agreement, reason: standing?.reason });
}

/** Collects what the host has found, and gives it the watch as it is now. */
export async function exchangeWatch(id: string): Promise<Standing | undefined> {
  const standing = await withContext(id, (context) => exchange(id, context));
  await noteStanding(id, standing);
  if (standing?.agreement === 'untried' && !standing.triedAt) announce(UNTRIED);
  if (standing && wantsFreshCopy(standing) && madeDue.get(id) !== standing.triedAt) {
    madeDue.set(id, standing.triedAt);
    await commit(async (tx) => {
      const row = await tx.objectStore('watches').get(id);
      if (row && row.state.checkedAt === standing.checkedAt) await putWatch(tx, row, Date.now());
    });
    announceSoon(id);
  }
  return standing;
}

/** Who checks a watch. With `both`, an alert has to go through the host. It is `unknown` when the host is broken. */
export type CheckedBy = 'browser' | 'both' | 'unknown';

/** Comes before each check. A broken host must not stop the browser's checks. */
export async function catchUp(id: string): Promise<CheckedBy> {
  if (!(await readScheduleState()).isActive) return 'browser';
  for (let attempt = 1; ; attempt++) {
    try {
      return isWithHost(await exchangeWatch(id)) ? 'both' : 'browser';
    } catch (error) {
      if (/^storage-/.test(codeOf(error) ?? '')) throw error;
      if (attempt < ATTEMPTS) continue;
      await noteFailure(id, error);
      return 'unknown';
    }
  }
}

export function noteFailure(id: string, error: unknown): Promise<void> {
  return changeHandOver(id, { agreement: 'differs', reason: messageOf(error) });
}

/** Commits a check by way of the host. Undefined if the host is broken, and the caller has to store it. */
export async function submitCheck(
  { row, secrets, history }: StoredWatch,
  checks: readonly { report: CheckReport; packed?: SnapshotRow }[],
): Promise<boolean | undefined> {
  const { id, watch, state } = row;
  const checked = withLanguages({ watch, secrets, state, baselineAt: history?.versions.at(-1)?.at });
  const reports = checks.map(({ report, packed }) => ({ report, page: packed && toPackedPage(packed) }));
  try {
    const isStored = await withContext(id, (context) => submit(id, checked, reports, context));
    unsubmitted.delete(id);
    return isStored;
  } catch (error) {
    if (/^storage-/.test(codeOf(error) ?? '')) throw error;
    if (unsubmitted.delete(id)) return noteFailure(id, error).then(() => undefined);
    // The host may have taken it and died before it answered. The watch stays due, and its next check finds out.
    unsubmitted.add(id);
    return false;
  }
}
