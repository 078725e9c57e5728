import pLimit from 'p-limit';
import { hostErrorCodeOf } from '../../../../shared/protocol/message.ts';
import { MINUTE } from '../../../../shared/text/duration.ts';
import { nextPut, wantsFreshCopy } from '../../../../shared/watch/hand-over/exchange.ts';
import type { HostEntry } from '../../../../shared/watch/hand-over/hand-over.ts';
import { announce, onAnnounce } from '../../../storage/announce.ts';
import { database } from '../../../storage/database.ts';
import { HAND_OVERS } from '../../../storage/watch/hand-overs.ts';
import { WATCHES } from '../../../storage/watch/histories.ts';
import { changeScheduleState, readScheduleState } from '../../../storage/watch/schedule-state.ts';
import { addScheduledTask, withKeepAlive } from '../../core/alarm.ts';
import { installationId } from '../../core/installation.ts';
import { onFirstStart } from '../../core/start.ts';
import { callHost } from '../../host/port.ts';
import { withWatchLock } from '../lock.ts';
import { loadForHost } from './context.ts';
import { exchangeWatch, noteFailure, noteStanding, UNTRIED } from './exchanges.ts';

/** `sitewake schedule on` cannot tell the browser. */
const ASK_EVERY_MS = 5 * MINUTE;
const fewAtOnce = pLimit(8);

/** Runs `work` one call at a time. Calls that come during a run share the next. */
function coalesced(work: () => Promise<void>): () => Promise<void> {
  const inTurn = pLimit(1);
  let waiting: Promise<void> | undefined;
  return () => {
    waiting ??= inTurn(() => {
      waiting = undefined;
      return withKeepAlive(work);
    });
    return waiting;
  };
}

/** False if it failed, which the watch then shows. */
function exchangeLocked(id: string): Promise<boolean> {
  return withWatchLock(id, () =>
    exchangeWatch(id).then(
      () => true,
      (error) => noteFailure(id, error).then(() => false),
    ),
  );
}

async function reconcileWatch(id: string, isOn: boolean, entry?: HostEntry): Promise<boolean> {
  const { standing, hasReports } = entry ?? {};
  const needsExchange =
    hasReports || (standing && wantsFreshCopy(standing)) || (await nextPut(id, await loadForHost(id), { isOn, entry }));
  return needsExchange ? exchangeLocked(id) : noteStanding(id, standing).then(() => true);
}

/** Brings all watches of this browser and the host's copies of them into step. */
export const reconcile = coalesced(async () => {
  await changeScheduleState({ askedAt: Date.now() });
  const { isOn, entries } = await callHost('schedule.list', { installation: await installationId() });
  if (!isOn && !(await readScheduleState()).isActive) return;
  await changeScheduleState({ isActive: true });
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const ids = new Set([...(await (await database()).getAllKeys('watches')), ...byId.keys()]);
  const done = await fewAtOnce.map(ids, (id) => reconcileWatch(id, isOn, byId.get(id)));
  if (!isOn && done.every(Boolean)) await changeScheduleState({ isActive: false });
  announce(HAND_OVERS, []);
});

function ignoreAbsentHost(error: unknown): void {
  if (!hostErrorCodeOf(error)) console.warn(error);
}

const reconcileQuietly = (): Promise<void> => reconcile().catch(ignoreAbsentHost);

const tryUntried = coalesced(async () => {
  await callHost('schedule.try', {});
  await reconcile();
});

export const scheduleMethods = {
  async turnOn(): Promise<void> {
    await callHost('schedule.on', {});
    await reconcile();
  },
  async turnOff(): Promise<void> {
    // What the host has found would be deleted with its copies.
    await reconcile();
    await callHost('schedule.off', {}).finally(reconcileQuietly);
  },
  reconcile,
};

async function hasAnythingToAsk(): Promise<boolean> {
  return (await readScheduleState()).isActive || (await (await database()).count('watches')) > 0;
}

export function startHandingOver(): void {
  onFirstStart(async () => (await hasAnythingToAsk()) && reconcileQuietly());
  onAnnounce(UNTRIED, ({ topic }) => topic === UNTRIED && tryUntried().catch(ignoreAbsentHost));
  onAnnounce(WATCHES, async ({ ids }) => {
    if (!(await readScheduleState()).isActive) return;
    await (ids ? withKeepAlive(() => fewAtOnce.map(ids, exchangeLocked)).catch(console.warn) : reconcileQuietly());
  });
  addScheduledTask({
    topic: WATCHES,
    async nextDue(): Promise<number | undefined> {
      if (!(await hasAnythingToAsk())) return undefined;
      const { askedAt = 0 } = await readScheduleState();
      // The clock may have been set back.
      return askedAt > Date.now() ? 0 : askedAt + ASK_EVERY_MS;
    },
    runDue: reconcileQuietly,
  });
}
