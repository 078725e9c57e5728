import type { Change } from '../../shared/diff/change.ts';
import { NO_BROWSER_NOTE } from '../../shared/render/choice.ts';
import { formatRelative, HOUR, MINUTE } from '../../shared/text/duration.ts';
import { codeOf } from '../../shared/trouble.ts';
import type { CheckInput } from '../../shared/watch/check/check.ts';
import { checkFetchedOrDrawn, isSignInRefused } from '../../shared/watch/check/check-drawn.ts';
import type { CheckStatus } from '../../shared/watch/check/outcome.ts';
import type { Movement, Reading } from '../../shared/watch/price/reading.ts';
import { nextCheckAt, volatilePatterns, type WatchState } from '../../shared/watch/state.ts';
import { explain } from '../files/system-error.ts';
import type { CheckStore, WatchToCheck } from './check-store.ts';
import { imageFetcherFor } from './image-fetcher.ts';
import { asksForLogin } from './login.ts';
import type { PageLoaders } from './page-loaders.ts';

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
  readonly store: CheckStore;
  readonly signal: AbortSignal;
  /** The value of `--every`. */
  readonly intervalMs?: number;
  /** Checks failing watches without waiting for their back-off. */
  readonly retry?: boolean;
  /** The names or addresses given with `--accept`. */
  readonly accept?: readonly string[];
  readonly onLargePage?: CheckInput['onLargePage'];
}

export function hasNameOrUrl({ watch }: Pick<WatchToCheck, 'watch'>, name: string): boolean {
  return watch.name.toLowerCase() === name.toLowerCase() || watch.url === URL.parse(name)?.href;
}

/** Checks one watch and stores the outcome. Any error is returned as the failure of that watch. */
export async function checkListed(
  listed: WatchToCheck,
  { fetcher, renderer }: PageLoaders,
  options: ListCheckOptions,
): Promise<ListedResult> {
  const { store, signal } = options;
  try {
    const record = await store.open(listed);
    const { state } = record;
    const accept = options.accept?.some((name) => hasNameOrUrl(listed, name));
    if (state.failure && !options.retry && isSignInRefused({ ...listed, state })) {
      const error = `${state.failure.message} Correct the steps, or run with --retry.`;
      return { status: 'failed', code: state.failure.code, error };
    }
    const resumeAt = options.retry || accept ? 0 : backOffUntil(state, listed.watch.intervalMs, options.intervalMs);
    if (state.failure && resumeAt > Date.now()) {
      const next = `It is left alone for now, and tried again ${formatRelative(resumeAt, Date.now())} or with --retry.`;
      return { status: 'failed', code: state.failure.code, error: `${state.failure.message} ${next}` };
    }
    const user = listed.secrets.login?.user;
    const startsOver =
      record.user !== undefined && record.user !== user && (await asksForLogin(listed, fetcher, signal));
    const from = startsOver ? { state: { failure: state.failure } } : { state, baseline: record.baseline };
    // A list's next run may be a day away, so its first failure raises an alert.
    const alertAfter = store.kind === 'list' ? 1 : undefined;
    const outcome = await checkFetchedOrDrawn(
      { watch: listed.watch, secrets: listed.secrets, onLargePage: options.onLargePage, ...from },
      { fetcher, renderer, imageFetcher: imageFetcherFor(listed), now: Date.now, signal, alertAfter, accept },
    );
    await record.commit(outcome);
    const { failure } = outcome.state;
    const advice = failure?.isJudged && store.kind === 'list' ? adviceFor(failure.code) : '';
    const volatile = volatilePatterns(outcome.state, Date.now());
    return {
      status: outcome.status,
      code: failure?.code,
      error: failure && failure.message + advice,
      ...(outcome.reading && { reading: outcome.reading, movement: outcome.movement }),
      ...(outcome.minor?.length ? { minor: outcome.minor } : {}),
      ...(outcome.state.blindSpot !== state.blindSpot && { note: outcome.state.blindSpot }),
      ...(lacksBrowser(outcome.state) && !lacksBrowser(state) && { note: NO_BROWSER_NOTE }),
      ...(volatile.length > 0 && { volatile }),
    };
  } catch (error) {
    signal.throwIfAborted();
    const advice = codeOf(error) === 'wrong-format' ? ' Delete it to start this watch afresh.' : '';
    return { status: 'failed', code: codeOf(error), error: explain(error) + advice };
  }
}

const lacksBrowser = ({ drawing }: WatchState): boolean => drawing?.trial === 'no-browser';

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

/** Accepting a login wall would hide every change behind it, so the ways to sign in come first. */
function adviceFor(code: string): string {
  const signIn = code === 'signed-out' ? ' To sign in, give it Step lines or a fresh Cookies file.' : '';
  return `${signIn} If this is the page now, run again with --accept and its name.`;
}
