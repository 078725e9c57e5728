import { isPrivateHost } from '../../../shared/net/private-address.ts';
import type { Snapshot } from '../../../shared/page/snapshot.ts';
import { MINUTE } from '../../../shared/text/duration.ts';
import { messageOf } from '../../../shared/trouble.ts';
import { addFault, type Fault } from '../../../shared/watch/failure.ts';
import type { Outcome, Status } from '../../../shared/watch/outcome.ts';
import { announce } from '../../storage/announce.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { WATCHES } from '../../storage/watch/histories.ts';
import { getSecrets, getWatch } from '../../storage/watch/watches.ts';
import { type Attempt, attemptCheck } from './attempt.ts';
import { announceSoon, inTurn } from './pace.ts';
import { recordCheck } from './record.ts';
import { lookAgain } from './second-look.ts';
import { tellOf } from './tell.ts';

function failed({ state }: WatchRow, fault: Fault): Attempt {
  const checkedAt = Date.now();
  const { failure, alert } = addFault(state.failure, fault, checkedAt, 1);
  return { outcome: { status: 'failed', state: { ...state, checkedAt, failure }, alerts: alert ? ['failed'] : [] } };
}

function faultOfStorage(error: unknown): Fault {
  return (error as Error).name === 'QuotaExceededError'
    ? { code: 'storage-full', message: 'The browser has no room left to store this page. Free some disk space.' }
    : { code: 'failed', message: `The check could not be finished: ${messageOf(error)}` };
}

async function checkAndRecord(row: WatchRow, shown?: Snapshot): Promise<Outcome | undefined> {
  const secrets = await getSecrets(row.id);
  const record = async (attempt: Attempt, dueAt?: number): Promise<Outcome | undefined> =>
    (await recordCheck(row, secrets, attempt, dueAt)) ? attempt.outcome : undefined;
  try {
    const attempt = await attemptCheck(row, secrets, shown);
    const unreachable = attempt.outcome.state.failure?.code === 'unreachable';
    if (!unreachable || navigator.onLine || isPrivateHost(new URL(row.watch.url).hostname))
      return await record(attempt);
    // No fault of the site's, so there is no alert and no backing off.
    const offline = { code: 'offline', message: 'This computer is offline.' };
    const failure = { since: Date.now(), count: 0, ...row.state.failure, ...offline };
    const state = { ...row.state, checkedAt: Date.now(), failure };
    return await record({ outcome: { status: 'failed', state, alerts: [] } }, Date.now() + MINUTE);
  } catch (error) {
    return record(failed(row, faultOfStorage(error)));
  }
}

export interface CheckOptions {
  /** The page in the user's own tab. */
  readonly shown?: Snapshot;
  /** Does nothing if another check got there first. */
  readonly ifDue?: boolean;
}

async function check(id: string, { shown, ifDue }: CheckOptions): Promise<Status | undefined> {
  return navigator.locks.request(`watch ${id}`, async () => {
    const row = await getWatch(id);
    if (!row || (ifDue && (row.dueAt ?? Infinity) > Date.now())) return undefined;
    const outcome = await checkAndRecord(row, shown);
    if (!outcome) return undefined;
    if (outcome.status === 'changed') announce(WATCHES);
    if (outcome.status === 'new' && outcome.snapshot) lookAgain(id, outcome.snapshot).catch(console.warn);
    await tellOf(row, outcome).catch(console.warn);
    return outcome.status;
  });
}

/** For a user who is waiting. */
export function checkNow(id: string, options: CheckOptions = {}): Promise<Status | undefined> {
  return check(id, options).finally(() => announce(WATCHES));
}

/** One of many. */
export function checkInTurn({ id, watch }: WatchRow, options: CheckOptions = {}): Promise<Status | undefined> {
  return inTurn(watch.url, () => check(id, options)).finally(announceSoon);
}
