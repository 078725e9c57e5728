import { type Comparison, compareSnapshots, isSameSnapshot, requireRegions } from '../../diff/compare.ts';
import type { AddressEvidence } from '../../diff/noise/address-evidence.ts';
import { fingerprint, readSnapshot } from '../../diff/read/content.ts';
import { convertSnapshot } from '../../formats/convert.ts';
import { withDefaultCharset } from '../../html/decode.ts';
import { PDF_START, startOf } from '../../html/signatures.ts';
import { isHtmlType, type Snapshot } from '../../html/snapshot.ts';
import { LIMITS } from '../../limits.ts';
import { forwardTargets } from '../../obstacles/forward-targets.ts';
import { findDrawFailure } from '../../render/judge.ts';
import { rulesOf } from '../ignore-words.ts';
import { needsReading } from '../price/reading.ts';
import type { WatchState } from '../state.ts';
import type { Watch, WatchSecrets } from '../watch.ts';
import { blindSpotOf, hasTextConditions } from './blind-spots.ts';
import { hasWordConditions, markSeen, wasSeen } from './conditions.ts';
import { type ConfirmedComparison, compareWithEvidence } from './confirm-addresses.ts';
import { causeOf, type FailureCause, failedOutcome, findFailure } from './failure.ts';
import { type CheckContext, type FetchedPage, fetchPage } from './fetch-page.ts';
import { followForwards } from './follow-forwards.ts';
import { findingOf, judgeChanges, judgePrice, peakAfter } from './number-verdict.ts';
import type { CheckOutcome } from './outcome.ts';

export interface CheckInput {
  readonly watch: Watch;
  readonly secrets?: WatchSecrets;
  readonly state: WatchState;
  /**
   * Loads the last good copy, which a 304 reply makes needless. It may give back `fetched` if it knows that to be the
   * same. Without it, the watch starts over.
   */
  baseline?(fetched?: Snapshot): Promise<Snapshot | undefined>;
  /** The page, where it has just been fetched for another purpose. */
  readonly fetched?: FetchedPage;
  /** Sees the page before it is judged, and gives the page to go on with. */
  onFetched?(fetched: FetchedPage): FetchedPage;
  /** Called before a large page or baseline is read, which may exhaust memory or time. It may throw to end the check. */
  onLargePage?(fetched: FetchedPage): Promise<void>;
}

/** A single failure is usually a brief network problem, so it raises no alert. */
const ALERT_AFTER = 2;

/**
 * Fetches a page and compares it with its baseline. It stores nothing, and throws only when it is aborted, the
 * baseline cannot be read, or `onLargePage` throws.
 */
export async function checkWatch(input: CheckInput, context: CheckContext): Promise<CheckOutcome> {
  const { watch, secrets = {}, state } = input;
  const fail = (cause: FailureCause): CheckOutcome =>
    failedOutcome(state, cause, context.now(), context.alertAfter ?? ALERT_AFTER);
  const failWith = (error: unknown): CheckOutcome => {
    context.signal?.throwIfAborted();
    return fail(causeOf(error));
  };

  const fits = [
    watch.url,
    watch.rules?.only ?? [],
    watch.rules?.exclude ?? [],
    watch.charset ?? [],
    hasTextConditions(watch) ? 'conditions' : [],
    needsReading(watch) ? JSON.stringify([watch.track, watch.conditions]) : [],
  ]
    .flat()
    .join('\n');
  const conditional = input.baseline && state.fits === fits && state.isContent && !watch.alwaysSend && !watch.rendered;
  let fetched: FetchedPage;
  try {
    fetched = input.fetched ?? (await fetchPage(watch, secrets, conditional ? state : {}, context));
  } catch (error) {
    return failWith(error);
  }

  const now = context.now();
  const unchanged: CheckOutcome = {
    status: 'same',
    state: { ...state, checkedAt: now, failure: undefined },
    reading: state.reading,
    alerts: state.failure?.alerted ? ['recovered'] : [],
  };
  if (fetched.status === 304 && conditional) return unchanged;

  const stored = await input.baseline?.(fetched.snapshot);
  // Both copies are read in today's charset, so that setting one is no change.
  let previous = stored && withDefaultCharset(stored, watch.charset);
  // An old baseline may be only a refresh or a frame. Comparing the real content with it would report a false change.
  if (previous && !state.isContent && forwardTargets(previous).length > 0) previous = undefined;
  const isBaseline = ({ status, snapshot }: FetchedPage): boolean =>
    status === 200 && previous !== undefined && isSameSnapshot(previous, snapshot);
  let identical = isBaseline(fetched);
  let cause: FailureCause | undefined;
  try {
    if (!identical) fetched = await followForwards(fetched, watch, secrets, context);
    fetched = input.onFetched?.(fetched) ?? fetched;
    identical ||= isBaseline(fetched);
    cause = identical ? undefined : await whyNotContent(fetched, watch, previous);
  } catch (error) {
    return failWith(error);
  }
  const { snapshot } = fetched;
  if (cause && !(cause.isJudged && context.accept)) return fail(cause);
  const isRead = !identical || state.fits !== fits || watch.alwaysSend;
  if (isRead && Math.max(snapshot.bytes.length, previous?.bytes.length ?? 0) > LIMITS.largePageBytes)
    await input.onLargePage?.(fetched);
  let verdict: CheckVerdict;
  try {
    verdict =
      identical && state.fits === fits
        ? { status: 'same', blindSpot: state.blindSpot, reading: state.reading }
        : await compareWithBaseline(input, previous, snapshot, now, context);
  } catch (error) {
    return failWith(error);
  }

  const { status, comparison, minor, evidence, refetched, blindSpot, reading, movement, seen = state.seen } = verdict;
  if (refetched) fetched = refetched;
  const changedAt = status === 'changed' ? now : state.changedAt;
  const pageAlerts = watch.alwaysSend ? (['page'] as const) : status === 'changed' ? (['changed'] as const) : [];
  return {
    status,
    state: {
      ...unchanged.state,
      ...fetched.validators,
      ...evidence,
      isContent: true,
      fits,
      seen,
      changedAt,
      blindSpot,
      reading,
      peak: peakAfter(watch, previous ? state : {}, verdict),
    },
    snapshot: identical && previous === stored && !watch.alwaysSend ? undefined : fetched.snapshot,
    comparison,
    minor,
    reading,
    movement,
    alerts: [...unchanged.alerts, ...pageAlerts],
  };
}

async function whyNotContent(
  fetched: FetchedPage,
  watch: Watch,
  previous: Snapshot | undefined,
): Promise<FailureCause | undefined> {
  const { snapshot, requests } = fetched;
  const cause = findFailure(fetched, { requestedUrl: watch.url, previous });
  // The request that failed says more than the notice that it led to.
  if (!requests || (cause && cause.code !== 'error-page' && cause.code !== 'empty-page')) return cause;
  const failure = await findDrawFailure(snapshot, requests, { rules: rulesOf(watch), previous });
  return failure && cause?.code === 'empty-page' ? { ...cause, message: failure.message } : (failure ?? cause);
}

interface CheckVerdict
  extends Pick<WatchState, 'seen' | 'blindSpot'>,
    Pick<CheckOutcome, 'minor' | 'reading' | 'movement'>,
    Partial<ConfirmedComparison> {
  readonly status: 'new' | 'same' | 'changed';
}

/** Without a `context` it fetches nothing, and judges addresses by what the state already knows. */
export async function compareWithBaseline(
  { watch, secrets, state }: CheckInput,
  previous: Snapshot | undefined,
  snapshot: Snapshot,
  now: number,
  context?: CheckContext,
): Promise<CheckVerdict> {
  const { conditions = {} } = watch;
  const rules = rulesOf(watch);
  if (watch.track) {
    const judged = await judgePrice(watch, state, previous, snapshot);
    if (!judged.comparison) return { ...judged, status: previous ? 'same' : 'new' };
    const verdict: CheckVerdict = { ...judged, status: 'changed' };
    return conditions.skipSeen ? withoutRepeat(verdict, judged.comparison, state, now) : verdict;
  }
  if (!previous || isSameSnapshot(previous, snapshot)) {
    // Fail now if later checks could not read this baseline. Only regions or deep nesting can cause that.
    const mayFail = rules.only?.length || rules.exclude?.length || mayNestTooDeep(snapshot.bytes);
    const content = mayFail || needsReading(watch) ? await readSnapshot(snapshot, rules) : undefined;
    if (content) requireRegions(content);
    const mayBeUnreadable =
      PDF_START.test(startOf(snapshot.bytes)) || (hasTextConditions(watch) && !isHtmlType(snapshot.contentType));
    const converted = content?.converted ?? (mayBeUnreadable && (await convertSnapshot(snapshot, [])));
    return {
      status: previous ? 'same' : 'new',
      blindSpot: converted ? blindSpotOf(watch, converted, content) : undefined,
      reading: content && findingOf(content, watch, state)?.reading,
    };
  }

  // A fingerprint and a number come from all of the page, but awaited words only from what changed.
  const options = { whole: conditions.skipSeen || needsReading(watch), wordByWord: hasWordConditions(conditions) };
  const compare = (older: Snapshot, newer: Snapshot, evidence: AddressEvidence): Promise<Comparison> =>
    compareSnapshots(older, newer, rulesOf(watch, evidence), options);
  const wouldAlert = (comparison: Comparison): boolean =>
    judgeChanges(comparison, watch, state).comparison !== undefined;
  const { comparison, ...found } = context
    ? await compareWithEvidence({ watch, secrets, state, previous, snapshot, compare, wouldAlert }, context)
    : { comparison: await compare(previous, snapshot, state) };
  const blindSpot = blindSpotOf(watch, comparison.after.converted, comparison.after);
  const judged = judgeChanges(comparison, watch, state);
  const same: CheckVerdict = { ...found, status: 'same', blindSpot, minor: comparison.minor, reading: judged.reading };
  const verdict: CheckVerdict = judged.comparison ? { ...same, ...judged, status: 'changed' } : same;
  return conditions.skipSeen ? withoutRepeat(verdict, judged.comparison ?? comparison, state, now) : verdict;
}

/** A return to a recent state is no change. */
function withoutRepeat(
  verdict: CheckVerdict,
  comparison: Comparison,
  { seen: earlier = [] }: WatchState,
  now: number,
): CheckVerdict {
  const [before, after] = [fingerprint(comparison.before), fingerprint(comparison.after)];
  const seen = markSeen(markSeen(earlier, before, now), after, now);
  // A fingerprint ignores the order of blocks, so a reordered page must not count as a repeat of itself.
  const isRepeat = after !== before && wasSeen(earlier, after, now);
  return isRepeat
    ? { ...verdict, status: 'same', comparison: undefined, movement: undefined, seen }
    : { ...verdict, seen };
}

function mayNestTooDeep(bytes: Uint8Array): boolean {
  const [bracket, slash] = [0x3c, 0x2f];
  let open = 0;
  for (let at = bytes.indexOf(bracket); at >= 0 && open < LIMITS.nesting / 2; at = bytes.indexOf(bracket, at + 1)) {
    open = Math.max(0, open + (bytes[at + 1] === slash ? -1 : 1));
  }
  return open >= LIMITS.nesting / 2;
}
