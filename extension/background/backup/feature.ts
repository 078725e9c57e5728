import browser from 'webextension-polyfill';
import { hostErrorCodeOf } from '../../../shared/protocol/message.ts';
import { MINUTE } from '../../../shared/text/duration.ts';
import { announce, EVERYTHING, onAnnounce } from '../../storage/announce.ts';
import { backupLines } from '../../storage/backup/save.ts';
import { addScheduledTask } from '../core/alarm.ts';
import { onFirstStart } from '../core/start.ts';
import { callHost } from '../host/port.ts';

const TOPIC = 'safety-copy';
const SOONEST_MS = MINUTE;
const APART_MS = 15 * MINUTE;

/** Outside the database, because it must not come back with a backup. */
interface Copying {
  readonly installation?: string;
  readonly triedAt?: number;
  readonly dueAt?: number;
}

async function copying(): Promise<Copying> {
  return ((await browser.storage.local.get(TOPIC))[TOPIC] ?? {}) as Copying;
}

function update(change: (now: Copying) => Copying | undefined): Promise<void> {
  return navigator.locks.request(TOPIC, async () => {
    const next = change(await copying());
    if (!next) return;
    await browser.storage.local.set({ [TOPIC]: next });
    announce(TOPIC);
  });
}

function copySoon(): Promise<void> {
  return update((now) =>
    now.dueAt ? undefined : { ...now, dueAt: Math.max(Date.now() + SOONEST_MS, (now.triedAt ?? 0) + APART_MS) },
  );
}

async function copyNow(): Promise<void> {
  const { installation = crypto.randomUUID().slice(0, 8) } = await copying();
  await update(() => ({ installation, triedAt: Date.now() }));
  try {
    await callHost('backup.keep', { installation, text: (await backupLines('lists')).join('') });
  } catch (error) {
    if (hostErrorCodeOf(error) !== 'host-missing') await copySoon();
  }
}

onAnnounce(EVERYTHING, ({ topic }) => topic === TOPIC || copySoon());
// The host may have been installed since.
onFirstStart(copySoon);
addScheduledTask({ topic: TOPIC, nextDue: async () => (await copying()).dueAt, runDue: copyNow });
