import type { Snapshot } from '../../../shared/html/snapshot.ts';
import type { Fetcher } from '../../../shared/net/fetcher.ts';
import { lacksWhatIsShown, mayBeShell } from '../../../shared/render/needs-rendering.ts';
import { checkWatch } from '../../../shared/watch/check/check.ts';
import type { CheckOutcome } from '../../../shared/watch/check/outcome.ts';
import { rulesOf } from '../../../shared/watch/ignore-words.ts';
import type { Watch } from '../../../shared/watch/watch.ts';
import { findSnapshot } from '../../storage/watch/snapshots.ts';
import type { StoredWatch } from '../../storage/watch/watches.ts';
import { sessionFetcher } from '../core/session-fetcher.ts';
import { renderingFetcher } from '../core/tab-driver.ts';

/** Failures that a real tab may not have. */
const MENDED_BY_A_TAB = ['empty-page', 'challenge', 'region-missing'];
const REFUSALS = ['signed-out', 'http-error'];

export function fetcherFor({ rendered }: Watch): Fetcher {
  return rendered ? renderingFetcher : sessionFetcher;
}

export interface Attempt {
  readonly outcome: CheckOutcome;
  /** The outcome comes from a tab, where the watch is to be read from now on. */
  readonly needsTab?: boolean;
}

export interface AttemptOptions {
  /** The page in the user's own tab, which the check should see too. */
  readonly shown?: Snapshot;
  /** The user says that what looks like a failure is the page now. */
  readonly accept?: boolean;
}

/** Checks a watch and stores nothing. */
export async function attemptCheck(
  { row, secrets, history }: StoredWatch,
  { shown, accept }: AttemptOptions,
): Promise<Attempt> {
  const newest = row.startsOver ? undefined : history?.versions.at(-1);
  const baseline = async (): Promise<Snapshot | undefined> => newest && findSnapshot(row.id, newest.at);
  const afresh = { state: { ...row.state, fits: undefined }, baseline: async () => undefined };
  const check = (watch: Watch, fresh: boolean): Promise<CheckOutcome> =>
    checkWatch(
      { watch, secrets, ...(fresh ? afresh : { state: row.state, baseline }) },
      { fetcher: fetcherFor(watch), now: Date.now, accept },
    );

  const outcome = await check(row.watch, !newest);
  const mayChoose = row.watch.rendered === undefined && outcome.status !== 'changed';
  if (!mayChoose || (newest && !shown)) return { outcome };

  const { code } = outcome.state.failure ?? {};
  const fetched = code ? undefined : (outcome.snapshot ?? (await baseline()));
  const lacks = async (drawn: Snapshot): Promise<boolean> => {
    try {
      return !fetched || (await lacksWhatIsShown(fetched, drawn, rulesOf(row.watch)));
    } catch {
      // What cannot be read in the tab is no reason to read it there.
      return false;
    }
  };
  const suspect = code
    ? MENDED_BY_A_TAB.includes(code) || (shown && REFUSALS.includes(code))
    : shown
      ? await lacks(shown)
      : fetched && (await mayBeShell(fetched));
  if (!suspect) return { outcome };
  // After failures the baseline is old, and starting over could hide a change.
  const drawn = await check({ ...row.watch, rendered: true }, !code || !newest);
  return drawn.snapshot && (await lacks(drawn.snapshot)) ? { outcome: drawn, needsTab: true } : { outcome };
}
