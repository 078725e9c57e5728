import { LIMITS } from '../limits.ts';
import { pause } from '../pause.ts';
import { formatDuration, SECOND } from '../text/duration.ts';
import { Trouble } from '../trouble.ts';
import type { BrowserPage, LoadState } from './driver.ts';
import { type RenderState, renderState } from './in-page/state.ts';
import { PLACEHOLDER_TEXT } from './wording.ts';

/** Where all of a page's work can be seen, this only lets a framework finish what it has queued. */
const OBSERVED_QUIET_MS = 30;
/** Elsewhere, a quiet time is all the evidence. This is longer than the second by which a hidden tab's timers lag. */
const UNOBSERVED_QUIET_MS = 1.2 * SECOND;
/** After this time, further growth of the page, and frames that are still busy, are taken for a ticker or an advert. */
const TICKER_MS = 5 * SECOND;
/** After this time, a picture or a script that has not come is not waited for. */
const LOAD_MS = 10 * SECOND;
/** How long a script that has been answered may take to reach the page, on a busy computer. */
const SCRIPT_ARRIVAL_MS = SECOND;
/** Browsers round the times that a page can read. */
const CLOCK_ERROR_MS = 5;
const UNREADABLE_MS = SECOND;

const stateOf = (page: BrowserPage): Promise<RenderState> =>
  page.evaluate(renderState, 'MAIN', PLACEHOLDER_TEXT.source);

/** Whether a page is at work on something that it may draw, `elapsed` after it was opened or acted on. */
function isWorking({ readyState, work, looksUnfinished }: RenderState, elapsed: number): boolean {
  if (readyState === 'loading' || (readyState === 'interactive' && (looksUnfinished || elapsed < LOAD_MS))) return true;
  return work ? work.awaited || (looksUnfinished && work.scheduled) : looksUnfinished;
}

async function isBusy(page: BrowserPage, state: RenderState, elapsed: number): Promise<boolean> {
  // A page cannot see its own `import()` before it ends. It judges its requests for data by itself.
  const isLoading = page.requests?.().some(({ kind, url, status, startedAt, endedAt }) => {
    if (!endedAt) return /page|script|style/.test(kind);
    // An earlier arrival was only a prefetch.
    const hasArrived = state.arrived.some((part) => part.url === url && part.at >= startedAt - CLOCK_ERROR_MS);
    return kind === 'script' && status === 200 && Date.now() - endedAt < SCRIPT_ARRIVAL_MS && !hasArrived;
  });
  if (isWorking(state, elapsed) || (isLoading && (elapsed < LOAD_MS || state.looksUnfinished))) return true;
  if (!state.hasFrames || elapsed > TICKER_MS) return false;
  const frames = page.evaluateInFrames && (await orNothing(page.evaluateInFrames(renderState)));
  return frames?.some(({ readyState, work }) => readyState !== 'complete' || work?.awaited) ?? false;
}

/** A page that is stuck in a script never answers. */
export async function orNothing<Value>(answer: Promise<Value>, ms = 5 * SECOND): Promise<Value | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const silence = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), ms);
  });
  return Promise.race([answer, silence]).finally(() => clearTimeout(timer));
}

/**
 * Waits until a page has done all that it set out to do, or only polls. Throws if it fails to load. `isBrief` waits only
 * for the work that can be seen.
 */
export async function untilRendered(
  page: BrowserPage,
  host: string,
  signal?: AbortSignal,
  { isBrief = false } = {},
): Promise<void> {
  const began = Date.now();
  let last: RenderState | undefined;
  let quietSince: number | undefined;
  let readableAt = began;
  for (;;) {
    signal?.throwIfAborted();
    // The browser's own error page runs no script, so the result is null.
    const state = await orNothing(stateOf(page).catch(() => null));
    const elapsed = Date.now() - began;
    if (state && !state.progress.startsWith('about:')) {
      readableAt = Date.now();
      if (elapsed > LIMITS.drawingMs) return;
      const hasGrown = state.progress !== last?.progress && (!last || !state.work || elapsed < TICKER_MS);
      const isObserved = state.work && (page.requests || isBrief) && !state.looksUnfinished;
      if (await isBusy(page, state, elapsed).catch(() => true)) quietSince = undefined;
      else if (hasGrown || quietSince === undefined) quietSince = Date.now();
      else if (Date.now() - quietSince >= (isObserved ? OBSERVED_QUIET_MS : UNOBSERVED_QUIET_MS)) return;
      last = state;
    } else {
      last = undefined;
      if ((await requireOpen(page, host, state === null && Date.now() - readableAt > UNREADABLE_MS)) === 'loading')
        readableAt = Date.now();
      if (elapsed > LIMITS.silenceMs)
        throw new Trouble('timeout', `${host} did not load within ${formatDuration(LIMITS.silenceMs)}.`);
    }
    await pause(Math.min(OBSERVED_QUIET_MS + elapsed / 20, 250));
  }
}

async function requireOpen(page: BrowserPage, host: string, isUnreadable: boolean): Promise<LoadState> {
  const state = await page.loadState();
  if (state === 'closed' || state === 'crashed') {
    const what = state === 'closed' ? 'was closed' : 'crashed';
    throw new Trouble('tab-closed', `The tab in which ${host} was being read ${what}.`);
  }
  if (!isUnreadable || state === 'loading') return state;
  throw state === 'loaded'
    ? new Trouble('unreachable', `Could not load ${host}.`)
    : new Trouble('redirect-blocked', `${host} redirects to a site that Sitewake cannot reach or may not read.`);
}

/** A quicker wait, for a page that the user is looking at. It gives up without an error. */
export async function untilUnchanged(page: BrowserPage): Promise<void> {
  let last: string | undefined;
  for (const began = Date.now(); Date.now() - began < LOAD_MS; await pause(400)) {
    const state = await stateOf(page).catch(() => undefined);
    if (state && !isWorking(state, 0) && state.progress === last) return;
    last = state?.progress;
  }
}
