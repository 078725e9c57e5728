import { isSameSnapshot } from '../../../shared/diff/compare.ts';
import type { Snapshot } from '../../../shared/html/snapshot.ts';
import { pause } from '../../../shared/pause.ts';
import { SECOND } from '../../../shared/text/duration.ts';
import { faultOf } from '../../../shared/watch/failure.ts';
import { fetchPage } from '../../../shared/watch/fetch-page.ts';
import { followPage } from '../../../shared/watch/follow-page.ts';
import { rulesOf } from '../../../shared/watch/ignore-words.ts';
import { restlessParts } from '../../../shared/watch/restless.ts';
import { changeHistories } from '../../storage/watch/histories.ts';
import { getStoredWatch } from '../../storage/watch/watches.ts';
import { fetcherFor } from './attempt.ts';
import { tellOfRestlessParts } from './tell.ts';

/** Long enough for a clock to move. */
const PAUSE_MS = 1.2 * SECOND;

/** Fetches a new watch again, to offer what differs for ignoring. The baseline stays, so this can hide no change. */
export async function lookAgain(id: string, first: Snapshot): Promise<void> {
  await pause(PAUSE_MS);
  const { row, secrets = {} } = (await getStoredWatch(id)) ?? {};
  if (!row) return;
  const { watch } = row;
  const context = { fetcher: fetcherFor(watch), now: Date.now };
  const second = await followPage(await fetchPage(watch, secrets, {}, context), watch, secrets, context);
  if (isSameSnapshot(first, second.snapshot)) return;
  if (faultOf(second, { requestedUrl: watch.url, previous: first })) return;
  const restless = await restlessParts(first, second.snapshot, rulesOf(watch));
  if (restless.length === 0) return;
  await changeHistories([id], () => ({ restless }));
  await tellOfRestlessParts(row);
}
