import type { Snapshot } from '../../../shared/html/snapshot.ts';
import { lacksWhatIsShown, mayBeShell } from '../../../shared/render/needs-rendering.ts';
import { checkWatch } from '../../../shared/watch/check/check.ts';
import type { CheckOutcome } from '../../../shared/watch/check/outcome.ts';
import { rulesOf } from '../../../shared/watch/ignore-words.ts';
import { findReading } from '../../../shared/watch/price/find-reading.ts';
import type { Watch } from '../../../shared/watch/watch.ts';
import { browserFetcher } from '../../net/browser-fetcher.ts';
import { findSnapshot } from '../../storage/watch/snapshots.ts';
import type { StoredWatch } from '../../storage/watch/watches.ts';
import { fetcherFor } from '../core/tab-driver.ts';

/** Failures that may not occur in a tab. */
const FIXED_BY_RENDERING = ['empty-page', 'challenge', 'region-missing', 'no-number'];
const REFUSALS = ['signed-out', 'http-error'];

/** The browser hides where a redirect leads, which could be a private address, so none is followed. */
const imageFetcher = browserFetcher({ cookies: false, followsRedirects: false });

export interface Attempt {
  readonly outcome: CheckOutcome;
  /** The outcome comes from a tab, where the watch is to be read from now on. */
  readonly needsTab?: boolean;
}

export interface AttemptOptions {
  /** The page in the user's own tab, which the check should see too. */
  readonly shown?: Snapshot;
  /** Accepts a page that looks like an outage notice as real content. */
  readonly accept?: boolean;
  readonly onLargePage?: () => Promise<void>;
}

/** Checks a watch and stores nothing. A new or visited watch is tried in a tab too, if it may need its scripts. */
export async function attemptCheck(
  { row, secrets, history }: StoredWatch,
  { shown, accept, onLargePage }: AttemptOptions,
): Promise<Attempt> {
  const newest = row.startsOver ? undefined : history?.versions.at(-1);
  const baseline = async (): Promise<Snapshot | undefined> => newest && findSnapshot(row.id, newest.at);
  const check = (watch: Watch, startsOver: boolean): Promise<CheckOutcome> =>
    checkWatch(
      { watch, secrets, state: row.state, baseline: startsOver ? undefined : baseline, onLargePage },
      { fetcher: fetcherFor(watch), imageFetcher, now: Date.now, accept },
    );

  const outcome = await check(row.watch, !newest);
  const mayChoose = row.watch.rendered === undefined && !row.watch.method && outcome.status !== 'changed';
  if (!mayChoose || (newest && !shown)) return { outcome };

  const { code } = outcome.state.failure ?? {};
  const fetched = code ? undefined : (outcome.snapshot ?? (await baseline()));
  const lacksContentOf = async (rendered: Snapshot): Promise<boolean> => {
    try {
      // A price watch needs no tab for the reviews or adverts that scripts add.
      if (fetched && row.watch.track) {
        const drawn = await findReading(rendered, row.watch);
        const { value, availability } = outcome.state.reading ?? {};
        return drawn !== undefined && (drawn.value !== value || drawn.availability !== availability);
      }
      return !fetched || (await lacksWhatIsShown(fetched, rendered, rulesOf(row.watch)));
    } catch {
      // The tab's page is unreadable, so rendering would not help.
      return false;
    }
  };
  const mayNeedTab = code
    ? FIXED_BY_RENDERING.includes(code) || (shown && REFUSALS.includes(code))
    : shown
      ? await lacksContentOf(shown)
      : fetched && (await mayBeShell(fetched));
  if (!mayNeedTab) return { outcome };
  // After failures the baseline is old, and starting over could hide a change.
  const rendered = await check({ ...row.watch, rendered: true }, !code || !newest);
  return rendered.snapshot && (await lacksContentOf(rendered.snapshot))
    ? { outcome: rendered, needsTab: true }
    : { outcome };
}
