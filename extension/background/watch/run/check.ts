import { summarize } from '../../../../shared/diff/show/summary.ts';
import { isPrivateUrl } from '../../../../shared/net/private-address.ts';
import { MINUTE } from '../../../../shared/text/duration.ts';
import { causeOf, failedOutcome } from '../../../../shared/watch/check/failure.ts';
import type { CheckOutcome, CheckStatus } from '../../../../shared/watch/check/outcome.ts';
import { isAllowedTime } from '../../../../shared/watch/time-windows.ts';
import { announce } from '../../../storage/announce.ts';
import { WATCHES } from '../../../storage/watch/histories.ts';
import { deferWatch, getStoredWatch, type StoredWatch } from '../../../storage/watch/watches.ts';
import { type Notifier, notifyBatched, notifyNow, notifyOutcome } from '../follow-up/notifications.ts';
import { keepSheetsSoon } from '../follow-up/style-sheets.ts';
import { updateTraits, withTraits } from '../follow-up/traits.ts';
import { detectVolatileBlocks } from '../follow-up/volatile-blocks.ts';
import { type CheckedBy, catchUp } from '../hand-over/exchanges.ts';
import { withWatchLock } from '../lock.ts';
import { announceSoon, withCheckSlot } from '../pace.ts';
import { type AttemptOptions, attemptCheck } from './attempt.ts';
import { guardLargePage } from './large-pages.ts';
import { recordCheck } from './record.ts';

interface RecordedCheckOptions extends AttemptOptions {
  /** Called when the site is done with and there is no page to store, so that only the state is left to write. */
  onNothingToStore?(): void;
}

async function checkAndRecord(
  stored: StoredWatch,
  checkedBy: CheckedBy,
  options: RecordedCheckOptions,
): Promise<CheckOutcome | undefined> {
  const { row } = stored;
  const record = async (outcome: CheckOutcome, dueAt?: number): Promise<CheckOutcome | undefined> =>
    (await recordCheck(stored, outcome, checkedBy, dueAt)) ? outcome : undefined;
  try {
    const outcome = await attemptCheck(stored, options);
    if (!outcome.snapshot) options.onNothingToStore?.();
    const unreachable = outcome.state.failure?.code === 'unreachable';
    if (!unreachable || navigator.onLine || isPrivateUrl(row.watch.url)) return await record(outcome);
    // The site is not at fault, so there is no alert and no back-off.
    const offline = { code: 'offline', message: 'This computer is offline.' } as const;
    const failure = { since: Date.now(), count: 0, ...row.state.failure, ...offline };
    const state = { ...row.state, checkedAt: Date.now(), failure };
    return await record({ status: 'failed', state, alerts: [] }, Date.now() + MINUTE);
  } catch (error) {
    // A local error, such as a full disk, does not pass by itself, so it raises an alert at once.
    return record(failedOutcome(row.state, causeOf(error), Date.now(), 1));
  }
}

interface StoredCheckOptions extends RecordedCheckOptions {
  /** Skips the check if another one has run since it was queued. */
  readonly ifDue?: boolean;
}

function check(
  id: string,
  { ifDue, ...options }: StoredCheckOptions,
  notifier: Notifier,
): Promise<CheckStatus | undefined> {
  return withWatchLock(id, async () => {
    const checkedBy = await catchUp(id);
    const found = await getStoredWatch(id);
    if (!found || (ifDue && (found.row.dueAt ?? Infinity) > Date.now())) return undefined;
    if (ifDue && !isAllowedTime(found.row.watch, Date.now())) {
      await deferWatch(id);
      return undefined;
    }
    // What keeps the traits from being learned also fails the check, which reports it.
    const stored = await withTraits(found).catch(() => found);
    const outcome = await guardLargePage(id, (onLargePage) =>
      checkAndRecord(stored, checkedBy, { ...options, onLargePage }),
    );
    if (!outcome) return undefined;
    if (outcome.status === 'new' && outcome.snapshot) detectVolatileBlocks(id, outcome.snapshot).catch(console.warn);
    const summary = outcome.comparison && summarize(outcome.comparison);
    await notifyOutcome(stored.row, { ...outcome, summary }, notifier).catch(console.warn);
    if (outcome.snapshot) await updateTraits(stored, outcome.snapshot).catch(console.warn);
    const { styledAt, versions } = stored.history ?? {};
    if (outcome.snapshot || (outcome.status === 'same' && styledAt !== versions?.at(-1)?.at))
      keepSheetsSoon(id, stored.row.watch.url);
    return outcome.status;
  });
}

/** Checks at once, ahead of the queue. */
export function checkNow(id: string, options: StoredCheckOptions = {}): Promise<CheckStatus | undefined> {
  return check(id, options, notifyNow).finally(() => announce(WATCHES, [id]));
}

export interface QueuedCheck extends Pick<StoredCheckOptions, 'ifDue'> {
  readonly id: string;
  readonly url: string;
}

/** Checks within the limits per host, and batches the notifications. `signal` cancels it only while it waits. */
export function checkQueued({ id, url, ifDue }: QueuedCheck, signal?: AbortSignal): Promise<CheckStatus | undefined> {
  return withCheckSlot(url, async (endSlot) => {
    if (signal?.aborted) return undefined;
    return check(id, { ifDue, onNothingToStore: endSlot }, notifyBatched).finally(() => announceSoon(id));
  });
}
