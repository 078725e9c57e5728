import { Pacing } from '../../../shared/crawl/pacing.ts';
import { SECOND } from '../../../shared/text/duration.ts';
import { announce } from '../../storage/announce.ts';
import { WATCHES } from '../../storage/watch/histories.ts';

const pacing = new Pacing({ connections: 4, overall: 8 });

/** Runs `work` once the limits on checks at once allow it. It may give up its slot before it ends. */
export async function withCheckSlot<Result>(
  url: string,
  work: (endSlot: () => void) => Promise<Result>,
): Promise<Result> {
  const slot = await pacing.acquire(new URL(url).host);
  return work(slot.end).finally(slot.end);
}

/** Waits until the checks that are queued for a site have begun, so that less urgent work does not hold them up. */
export function afterQueuedChecks(url: string): Promise<void> {
  return withCheckSlot(url, async () => undefined);
}

const unannounced: string[] = [];

/** Thousands of checks in a row must not make every screen load again after each. */
export function announceSoon(id: string): void {
  if (unannounced.push(id) === 1) setTimeout(() => announce(WATCHES, unannounced.splice(0)), SECOND / 2);
}
