import type { Snapshot } from '../../html/snapshot.ts';
import type { Fetcher } from '../../net/fetcher.ts';
import {
  ASK_AGAIN_MS,
  afterEmptyTrial,
  type Drawing,
  isDrawn,
  isStrongerSign,
  isTimeToAsk,
  type Sign,
} from '../../render/choice.ts';
import { saysMore } from '../../render/main-content.ts';
import type { Renderer } from '../../render/render-page.ts';
import { hasFetchingScript, isShort, signsOf } from '../../render/signs.ts';
import { withoutAdditions } from '../../render/snapshot-page.ts';
import { stepsKey, withSecrets } from '../../render/steps/step.ts';
import { HOUR } from '../../text/duration.ts';
import { rulesOf } from '../ignore-words.ts';
import { findReading } from '../price/find-reading.ts';
import { requiredWay } from '../state.ts';
import type { Watch, WatchSecrets } from '../watch.ts';
import { type CheckInput, checkWatch } from './check.ts';
import type { CheckContext, FetchedPage } from './fetch-page.ts';
import type { CheckOutcome } from './outcome.ts';

export interface DrawingContext extends CheckContext {
  readonly renderer: Renderer;
  /** The page in the user's own tab, which the check should see too. */
  readonly shown?: Snapshot;
}

/** An outcome, with the page that it was made from unless the reply was 304 or there was none. */
interface Pass extends CheckOutcome {
  readonly page?: FetchedPage;
}

/** Failures that the page's scripts may put right, and those that only the user's own tab can show to be such. */
const MAY_NEED_SCRIPTS = ['empty-page', 'challenge', 'region-missing', 'no-number', 'error-page'];
const REFUSALS = ['signed-out', 'http-error'];

/** Draws a page, after its steps. Another address that it leads to is drawn without them. */
export function drawingFetcher(
  renderer: Renderer,
  { url, steps }: Pick<Watch, 'url' | 'steps'>,
  { stepSecrets }: WatchSecrets = {},
): Fetcher {
  return (request) => renderer(request, request.url === url ? withSecrets(steps, stepSecrets) : []);
}

/** `checkWatch`, on the page as it is fetched or as it is drawn. Where the watch leaves that open, it finds out which. */
export async function checkFetchedOrDrawn(input: CheckInput, context: DrawingContext): Promise<CheckOutcome> {
  const { watch, state } = input;
  const way = requiredWay(watch);
  const pass = way
    ? await checkAsRequired({ way, steps: stepsKey(watch.steps) }, input, context)
    : isDrawn(state.drawing) && input.baseline
      ? await checkChosenDrawing(input, context)
      : await checkAndChoose(input, context);
  const { page, ...outcome } = pass;
  const { failure } = outcome.state;
  if (failure?.code !== 'sign-in-failed') return outcome;
  const message = `${failure.message} It is not tried again by itself, so that the account is not locked.`;
  return { ...outcome, state: { ...outcome.state, failure: { ...failure, message, refusedSteps: signInKey(input) } } };
}

function signInKey({ watch, secrets }: Pick<CheckInput, 'watch' | 'secrets'>): string | undefined {
  return stepsKey(withSecrets(watch.steps, secrets?.stepSecrets));
}

/** Whether the site has refused the sign-in of exactly these steps. They are then done only when the user asks. */
export function isSignInRefused(input: Pick<CheckInput, 'watch' | 'secrets' | 'state'>): boolean {
  const refused = input.state.failure?.refusedSteps;
  return refused !== undefined && refused === signInKey(input);
}

async function check(way: Drawing['way'], input: CheckInput, context: DrawingContext): Promise<Pass> {
  const rendered = way !== 'fetched';
  // Steps act in the user's name, so they are done once for each check.
  const watch = { ...input.watch, rendered, ...(input.watch.steps?.length && { retries: 0 }) };
  const fetcher = rendered ? drawingFetcher(context.renderer, watch, input.secrets) : context.fetcher;
  let page: FetchedPage | undefined;
  function onFetched(fetched: FetchedPage): FetchedPage {
    page = fetched;
    return way === 'partly-drawn' ? { ...fetched, snapshot: withoutAdditions(fetched.snapshot) } : fetched;
  }
  const outcome = await checkWatch({ ...input, watch, onFetched }, { ...context, fetcher });
  return { ...outcome, page };
}

/** A failed check leaves the baseline, and so the way in which that was read. */
function readBy(drawing: Drawing, pass: Pass): Pass {
  return pass.status === 'failed' ? pass : { ...pass, state: { ...pass.state, drawing } };
}

/** Takes a new baseline in another way. `last`, the check in the old way, decides alone what is reported. */
function switchTo(drawing: Drawing, last: Pass | undefined, fresh: Pass): Pass {
  if (fresh.status === 'failed') return last?.status === 'changed' ? last : fresh;
  if (!last || last.status === 'new' || last.status === 'failed') return readBy(drawing, fresh);
  const state = { ...fresh.state, changedAt: last.state.changedAt, drawing };
  return { ...last, state, nextBaseline: fresh.snapshot };
}

const afresh = (input: CheckInput, fetched?: FetchedPage): CheckInput => ({ ...input, baseline: undefined, fetched });

async function checkAsRequired(wanted: Drawing, input: CheckInput, context: DrawingContext): Promise<Pass> {
  const { way = 'fetched', steps } = input.state.drawing ?? {};
  if ((way === wanted.way && steps === wanted.steps) || !(await input.baseline?.()))
    return readBy(wanted, await check(wanted.way, input, context));
  // Steps that the user has taken away are not done again.
  const last = steps ? undefined : await check(way, { ...input, watch: { ...input.watch, steps: undefined } }, context);
  // A page that could not be read as fetched is drawn to see what its baseline showed.
  if (last?.status === 'failed' && way === 'fetched' && !wanted.steps)
    return readBy(wanted, await check(wanted.way, input, context));
  const reused = way === 'partly-drawn' && wanted.way === 'drawn' && !wanted.steps;
  if (reused && last?.status === 'failed') return last;
  return switchTo(wanted, last, await check(wanted.way, afresh(input, reused ? last?.page : undefined), context));
}

/** A page that was found to need its scripts. Now and then it is fetched too, to see whether it still does. */
async function checkChosenDrawing(input: CheckInput, context: DrawingContext): Promise<Pass> {
  const { drawing } = input.state;
  if (drawing?.way !== 'drawn' || drawing.steps) {
    const kept = { way: 'drawn', askAt: 0 } as const;
    return checkAsRequired(kept, input, context);
  }
  const drawn = await check('drawn', input, context);
  const now = context.now();
  if (drawn.status === 'failed' || !drawn.page || !isTimeToAsk(drawing, now)) return drawn;
  const plain = await check('fetched', afresh(input), context);
  // While the page reads data, an empty list is no sign that it has stopped drawing.
  const isPlain =
    plain.snapshot && !drawn.page.requests?.answered && !(await addsTo(plain, drawn.page.snapshot, input));
  if (!isPlain || !plain.snapshot) return readBy({ way: 'drawn', askAt: now + ASK_AGAIN_MS }, drawn);
  return switchTo(afterEmptyTrial(signsOf(plain.snapshot).sign, undefined, now), drawn, plain);
}

async function addsTo(plain: Pass, drawn: Snapshot, { watch, baseline }: CheckInput): Promise<boolean> {
  try {
    if (plain.status === 'failed') return true;
    if (watch.track) {
      // A price watch needs no browser for the reviews or adverts that scripts add.
      const reading = await findReading(drawn, watch);
      const { value, availability } = plain.state.reading ?? {};
      return reading !== undefined && (reading.value !== value || reading.availability !== availability);
    }
    const fetched = plain.page?.snapshot ?? (await baseline?.());
    return fetched !== undefined && (await saysMore(fetched, drawn, rulesOf(watch)));
  } catch {
    // The drawn page cannot be read, so drawing would not help.
    return false;
  }
}

/** Checks a page as it is fetched. If it shows a sign of needing its scripts, one drawing decides. */
async function checkAndChoose(input: CheckInput, context: DrawingContext): Promise<Pass> {
  const plain = await check('fetched', input, context);
  const { shown } = context;
  const known = input.baseline && input.state.drawing;
  const now = context.now();
  const code = plain.state.failure?.code;
  if (code && !MAY_NEED_SCRIPTS.includes(code) && !(shown && REFUSALS.includes(code))) return plain;
  const isDue = isTimeToAsk(known, now);
  if (!isDue && plain.status === 'same' && !shown) return plain;
  const fetched = plain.page?.snapshot ?? (await input.baseline?.());
  if (!fetched) return plain;

  const signs = signsOf(fetched);
  const looksFurther = !signs.sign && isDue && !code;
  const sign: Sign | undefined =
    looksFurther && (await hasFetchingScript(signs, fetched.url, context.fetcher)) ? 'script' : signs.sign;
  const isNewSign = known !== undefined && isStrongerSign(sign, known.sign);
  // An outage notice with a menu script is no reason, but a missing part on a page with any script is.
  const failsWithoutScripts = code && (sign || (signs.hasScripts && code !== 'error-page'));
  const isCandidate =
    failsWithoutScripts || (sign && (isDue || isNewSign)) || (shown && (await addsTo(plain, shown, input)));
  if (!isCandidate) return isDue ? readBy({ way: 'fetched', askAt: now + ASK_AGAIN_MS }, plain) : plain;

  const trial = await check('drawn', afresh(input), context);
  if (trial.status === 'failed' || !trial.page) {
    const failure = trial.state.failure?.code;
    const isWaiting = failure === 'draw-failed' && isShort(fetched);
    if (isWaiting || (sign === 'shell' && code !== 'challenge' && (!code || failure !== code))) return trial;
    // A browser that is installed later is used at the next check.
    const retry: Partial<Drawing> =
      failure === 'no-browser' ? { trial: 'no-browser', askAt: 0 } : { askAt: now + HOUR };
    return readBy({ ...known, way: 'fetched', sign, ...retry }, plain);
  }
  if (!(await addsTo(plain, trial.page.snapshot, input)))
    return readBy(afterEmptyTrial(sign, trial.page.requests, now), plain);

  const drawing: Drawing = { way: 'drawn', askAt: now + ASK_AGAIN_MS };
  // Where the baseline is known to have been the whole page, whatever the drawing adds to it is news.
  const wasWhole = known?.trial === 'nothing-more' || (plain.status === 'changed' && isNewSign) || code;
  if (!wasWhole && plain.status !== 'changed') return switchTo(drawing, plain, trial);
  const compared = await check('drawn', { ...input, fetched: trial.page }, context);
  // Content that has only moved into the scripts is no change.
  return wasWhole || compared.status === 'same' ? readBy(drawing, compared) : switchTo(drawing, plain, trial);
}
