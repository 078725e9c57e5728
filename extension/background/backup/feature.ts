import browser from 'webextension-polyfill';
import { hostErrorCodeOf } from '../../../shared/protocol/message.ts';
import { MINUTE } from '../../../shared/text/duration.ts';
import { announce, EVERYTHING, onAnnounce } from '../../storage/announce.ts';
import { backupLines } from '../../storage/backup/save.ts';
import { HAND_OVERS } from '../../storage/watch/hand-overs.ts';
import { addScheduledTask } from '../core/alarm.ts';
import { installationId } from '../core/installation.ts';
import { onFirstStart } from '../core/start.ts';
import { callHost } from '../host/port.ts';

const TOPIC = 'safety-copy';
const DELAY_MS = MINUTE;
const MIN_INTERVAL_MS = 15 * MINUTE;

/** Outside the database, because it must not come back with a backup. */
interface SafetyCopyState {
  readonly triedAt?: number;
  readonly dueAt?: number;
}

async function readState(): Promise<SafetyCopyState> {
  return ((await browser.storage.local.get(TOPIC))[TOPIC] ?? {}) as SafetyCopyState;
}

function update(change: (now: SafetyCopyState) => SafetyCopyState | undefined): Promise<void> {
  return navigator.locks.request(TOPIC, async () => {
    const next = change(await readState());
    if (!next) return;
    await browser.storage.local.set({ [TOPIC]: next });
    announce(TOPIC);
  });
}

function copySoon(): Promise<void> {
  return update((now) =>
    now.dueAt ? undefined : { ...now, dueAt: Math.max(Date.now() + DELAY_MS, (now.triedAt ?? 0) + MIN_INTERVAL_MS) },
  );
}

async function copyNow(): Promise<void> {
  const installation = await installationId();
  await update(() => ({ triedAt: Date.now() }));
  try {
    await callHost('backup.keep', { installation, text: (await backupLines('lists')).join('') });
  } catch (error) {
    if (hostErrorCodeOf(error) !== 'host-missing') await copySoon();
  }
}

onAnnounce(EVERYTHING, ({ topic }) => topic === TOPIC || topic === HAND_OVERS || copySoon());
// The host may have been installed since.
onFirstStart(copySoon);
addScheduledTask({ topic: TOPIC, nextDue: async () => (await readState()).dueAt, runDue: copyNow });
