import type { Snapshot } from '../../../../shared/html/snapshot.ts';
import { checkFetchedOrDrawn } from '../../../../shared/watch/check/check-drawn.ts';
import type { CheckOutcome } from '../../../../shared/watch/check/outcome.ts';
import { browserFetcher } from '../../../net/browser-fetcher.ts';
import { findNewestSnapshot } from '../../../storage/watch/snapshots.ts';
import { type StoredWatch, stateWithDrawing } from '../../../storage/watch/watches.ts';
import { sessionFetcher } from '../../core/session-fetcher.ts';
import { tabRenderer } from '../../core/tab-driver.ts';

/** The browser hides where a redirect leads, which could be a private address, so none is followed. */
const imageFetcher = browserFetcher({ cookies: false, followsRedirects: false });

export interface AttemptOptions {
  /** The page in the user's own tab, which the check should see too. */
  readonly shown?: Snapshot;
  /** Accepts a page that looks like an outage notice as real content. */
  readonly accept?: boolean;
  readonly onLargePage?: () => Promise<void>;
}

/** Checks a watch and stores nothing. */
export function attemptCheck(
  { row, secrets, history }: StoredWatch,
  { shown, accept, onLargePage }: AttemptOptions,
): Promise<CheckOutcome> {
  const baseline =
    history?.versions.length && !row.startsOver
      ? (fetched?: Snapshot): Promise<Snapshot | undefined> => findNewestSnapshot(history, fetched)
      : undefined;
  return checkFetchedOrDrawn(
    { watch: row.watch, secrets, state: stateWithDrawing(row), baseline, onLargePage },
    { fetcher: sessionFetcher, renderer: tabRenderer, imageFetcher, now: Date.now, shown, accept },
  );
}
