import { isSameSnapshot } from '../../../shared/diff/compare.ts';
import type { Snapshot } from '../../../shared/html/snapshot.ts';
import { pause } from '../../../shared/pause.ts';
import { REFETCH_PAUSE_MS } from '../../../shared/watch/check/confirm-addresses.ts';
import { findFailure } from '../../../shared/watch/check/failure.ts';

import { fetchContent } from '../../../shared/watch/check/follow-forwards.ts';
import { findVolatileBlocks } from '../../../shared/watch/check/volatile-blocks.ts';
import { rulesOf } from '../../../shared/watch/ignore-words.ts';
import { changeHistories } from '../../storage/watch/histories.ts';
import { getStoredWatch } from '../../storage/watch/watches.ts';
import { fetcherFor } from '../core/tab-driver.ts';
import { notifyBatched } from './notifications.ts';

/** Fetches a new watch again, to offer what differs for ignoring. The baseline stays, so this can hide no change. */
export async function detectVolatileBlocks(id: string, first: Snapshot): Promise<void> {
  await pause(REFETCH_PAUSE_MS);
  const { row, secrets = {} } = (await getStoredWatch(id)) ?? {};
  // A POST is sent, and steps are done, only once for each check. A price watch ignores the rest of the page anyway.
  if (!row || row.watch.method || row.watch.steps?.length || row.watch.track) return;
  const { watch } = row;
  const second = await fetchContent(watch, secrets, { fetcher: fetcherFor(row), now: Date.now });
  if (isSameSnapshot(first, second.snapshot)) return;
  if (findFailure(second, { requestedUrl: watch.url, previous: first })) return;
  const blocks = await findVolatileBlocks(first, second.snapshot, rulesOf(watch));
  if (blocks.length === 0) return;
  await changeHistories([id], () => ({ restless: blocks }));
  await notifyBatched('watches', id, `Parts of ${watch.name} change all the time`, 'Choose whether to ignore them.');
}
