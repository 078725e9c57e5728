import type { Snapshot } from '../../../../shared/html/snapshot.ts';
import { pause } from '../../../../shared/pause.ts';
import { REFETCH_PAUSE_MS } from '../../../../shared/watch/check/confirm-addresses.ts';
import { refetchForVolatileBlocks } from '../../../../shared/watch/check/volatile-blocks.ts';
import { rulesOf } from '../../../../shared/watch/ignore-words.ts';
import { changeHistories } from '../../../storage/watch/histories.ts';
import { getStoredWatch } from '../../../storage/watch/watches.ts';
import { fetcherFor } from '../../core/tab-driver.ts';
import { notifyBatched } from './notifications.ts';

/** Fetches a new watch again, to offer what differs for ignoring. The baseline stays, so this can hide no change. */
export async function detectVolatileBlocks(id: string, first: Snapshot): Promise<void> {
  await pause(REFETCH_PAUSE_MS);
  const { row, secrets = {} } = (await getStoredWatch(id)) ?? {};
  // A POST is sent, and steps are done, only once for each check. A price watch ignores the rest of the page anyway.
  if (!row || row.watch.method || row.watch.steps?.length || row.watch.track) return;
  const { watch } = row;
  const context = { fetcher: fetcherFor(row), now: Date.now };
  const blocks = await refetchForVolatileBlocks(watch, secrets, first, rulesOf(watch), context);
  if (blocks.length === 0) return;
  await changeHistories([id], () => ({ restless: blocks }));
  await notifyBatched('watches', id, `Parts of ${watch.name} change all the time`, 'Choose whether to ignore them.');
}
