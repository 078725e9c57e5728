import { join } from 'node:path';
import type { JobContext } from '../../shared/job/progress.ts';
import { MINUTE } from '../../shared/text/duration.ts';
import { codeOf } from '../../shared/trouble.ts';
import { withLock } from '../files/lock.ts';
import { hasMessagesDue, isCheckDue, isTrialDue } from '../watch/hand-over/due.ts';
import { type PlacedRecord, readRecords } from '../watch/hand-over/record.ts';
import { dropOlderCopies } from '../watch/hand-over/restored-watches.ts';

// Most runs find nothing due, and should not load what checks and sends.
const checking = (): Promise<typeof import('../watch/hand-over/check-records.ts')> =>
  import('../watch/hand-over/check-records.ts');

/** For `.catch()`: another run is doing this work, so there is nothing to do. */
export function ifLocked(error: unknown): undefined {
  if (codeOf(error) !== 'locked') throw error;
  return undefined;
}

const recordsIn = async (store: string): Promise<PlacedRecord[]> => (await readRecords(store)).records;

/** Gives the watches that browsers have just handed over their trial. */
export function tryDueWatches(store: string, context: JobContext, waitMs = 5 * MINUTE): Promise<void> {
  async function tryDue(): Promise<void> {
    const due = (await recordsIn(store)).filter(({ record }) => isTrialDue(record, Date.now()));
    if (due.length > 0) await (await checking()).tryRecords(store, due, context);
  }
  return withLock(join(store, 'trying'), 'The trial of watches', tryDue, { waitMs }).catch(ifLocked);
}

async function sendDueMessages(store: string, signal: AbortSignal): Promise<void> {
  const places = (await recordsIn(store))
    .filter(({ record }) => hasMessagesDue(record, Date.now()))
    .map(({ place }) => place);
  if (places.length === 0) return;
  const { sendMessages } = await import('../watch/hand-over/send-messages.ts');
  await sendMessages(store, places, signal).catch(ifLocked);
}

/** Does all that is due for the browsers' watches, and returns the problems. */
export async function runWatchRound(store: string, context: JobContext): Promise<string[]> {
  async function checkDue(): Promise<string[]> {
    const records = await dropOlderCopies(store, await recordsIn(store));
    const due = records.filter(({ record }) => isCheckDue(record, Date.now()));
    return due.length > 0 ? (await checking()).checkRecords(store, due, context) : [];
  }
  const problems = await withLock(join(store, 'checking'), 'The round of checks', checkDue).catch(ifLocked);
  await sendDueMessages(store, context.signal);
  await tryDueWatches(store, context, 0);
  return problems ?? [];
}
