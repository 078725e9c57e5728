import type { Change } from '../../shared/diff/change.ts';
import type { Fetcher } from '../../shared/net/fetcher.ts';
import { formatRelative, HOUR, MINUTE } from '../../shared/text/duration.ts';
import { codeOf } from '../../shared/trouble.ts';
import { type CheckInput, checkWatch } from '../../shared/watch/check/check.ts';
import type { CheckStatus } from '../../shared/watch/check/outcome.ts';
import type { Movement, Reading } from '../../shared/watch/price/reading.ts';
import { nextCheckAt, volatilePatterns, type WatchState } from '../../shared/watch/state.ts';
import { explain } from '../files/system-error.ts';
import { imageFetcherFor } from './image-fetcher.ts';
import type { ListedWatch, LoadedEntry } from './list/list-file.ts';
import { asksForLogin } from './login.ts';
import { queueAlerts } from './queue-alerts.ts';
import type { WatchStore } from './store/store.ts';

export interface ListedResult {
  readonly status: CheckStatus;
  readonly code?: string;
  readonly error?: string;
  /** The price or number that was read, and how it moved if that is the change. */
  readonly reading?: Reading;
  readonly movement?: Movement;
  /** What differs but does not count. */
  readonly minor?: readonly Change[];
  /** The patterns of the addresses whose parts differ from one fetch to the next. */
  readonly volatile?: readonly string[];
  /** What the watch cannot see. It is told when it is first found. */
  readonly note?: string;
}

export interface ListCheckOptions {
  readonly store: WatchStore;
  readonly signal: AbortSignal;
  /** The value of `--every`. */
  readonly intervalMs?: number;
  /** Checks failing watches without waiting for their back-off. */
  readonly retry?: boolean;
  /** The names or addresses given with `--accept`. */
  readonly accept?: readonly string[];
  readonly onLargePage?: CheckInput['onLargePage'];
}

export function hasNameOrUrl({ watch }: LoadedEntry, name: string): boolean {
  return watch.name.toLowerCase() === name.toLowerCase() || watch.url === URL.parse(name)?.href;
}

/** Checks one watch and stores the outcome. Any error is returned as the failure of that watch. */
export async function checkListed(
  listed: ListedWatch,
  fetcher: Fetcher,
  options: ListCheckOptions,
): Promise<ListedResult> {
  const { store, signal } = options;
  if (listed.watch.rendered) {
    const error = 'JavaScript draws this page, so only the extension can check it.';
    return { status: 'failed', code: 'needs-browser', error };
  }
  try {
    const record = store.record(listed.id);
    const { state } = record;
    const accept = options.accept?.some((name) => hasNameOrUrl(listed, name));
    const resumeAt = options.retry || accept ? 0 : backOffUntil(state, listed.watch.intervalMs, options.intervalMs);
    if (state.failure && resumeAt > Date.now()) {
      const next = `It is left alone for now, and tried again ${formatRelative(resumeAt, Date.now())} or with --retry.`;
      return { status: 'failed', code: state.failure.code, error: `${state.failure.message} ${next}` };
    }
    const user = listed.secrets.login?.user;
    const startsOver =
      record.user !== undefined && record.user !== user && (await asksForLogin(listed, fetcher, signal));
    const from = startsOver ? { state: { failure: state.failure } } : { state, baseline: record.baseline };
    // The next run may be a day away, so the first failure raises an alert.
    const outcome = await checkWatch(
      { watch: listed.watch, secrets: listed.secrets, onLargePage: options.onLargePage, ...from },
      { fetcher, imageFetcher: imageFetcherFor(listed), now: Date.now, signal, alertAfter: 1, accept },
    );
    // The baseline is saved last, so a run that is killed before that finds the change again next time.
    if (outcome.alerts.length > 0) await queueAlerts(listed, state, outcome, store);
    const { failure } = outcome.state;
    const advice = failure?.isJudged ? ' If this is the page now, run again with --accept and its name.' : '';
    if (outcome.snapshot || failure || differs(state, outcome.state) || record.user !== user)
      await record.save(outcome.state, failure ? record.user : user, outcome.snapshot);
    const volatile = volatilePatterns(outcome.state, Date.now());
    return {
      status: outcome.status,
      code: failure?.code,
      error: failure && failure.message + advice,
      ...(outcome.reading && { reading: outcome.reading, movement: outcome.movement }),
      ...(outcome.minor?.length ? { minor: outcome.minor } : {}),
      ...(outcome.state.blindSpot !== state.blindSpot && { note: outcome.state.blindSpot }),
      ...(volatile.length > 0 && { volatile }),
    };
  } catch (error) {
    signal.throwIfAborted();
    const advice = codeOf(error) === 'wrong-format' ? ' Delete it to start this watch afresh.' : '';
    return { status: 'failed', code: codeOf(error), error: explain(error) + advice };
  }
}

/**
 * When a failing watch may be checked again. Single runs back off only after an hour of failures, since a user who
 * reruns the command soon after a failure expects another try.
 */
function backOffUntil(state: WatchState, ownMs?: number, everyMs?: number): number {
  const { failure, checkedAt = 0 } = state;
  if (!failure) return 0;
  const intervalMs = everyMs ? (ownMs ?? everyMs) : MINUTE;
  const backsOff = everyMs !== undefined || checkedAt - failure.since >= HOUR;
  // One interval is subtracted, or a round that starts a moment early would skip the watch.
  return Math.max(failure.retryAt ?? 0, backsOff ? nextCheckAt(state, intervalMs) - intervalMs : 0);
}

/** The time of the check alone is not worth a write. */
function differs(one: WatchState, other: WatchState): boolean {
  return (['etag', 'lastModified', 'fits', 'isContent', 'failure'] as const).some(
    (field) => one[field] !== other[field],
  );
}
