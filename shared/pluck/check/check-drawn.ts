import { type Fetcher, readBody, replyWith } from '../../net/fetcher.ts';
import {
  ASK_AGAIN_MS,
  afterEmptyTrial,
  type Drawing,
  isDrawn,
  isStrongerSign,
  isTimeToAsk,
} from '../../render/choice.ts';
import type { DrawnReply, Renderer } from '../../render/render-page.ts';
import { hasFetchingScript, signsOf } from '../../render/signs.ts';
import { type Step, stepsKey } from '../../render/steps/step.ts';
import { FAILURE_TEXT, PLACEHOLDER_TEXT } from '../../render/wording.ts';
import type { FetchedPage } from '../../watch/check/fetch-page.ts';
import type { PluckResult } from '../result.ts';
import { type PluckTarget, tracksWholePage } from '../target.ts';
import { checkTarget, failedResult, type PluckContext } from './check.ts';

interface PluckDrawingContext extends PluckContext {
  readonly renderer: Renderer;
  /** Undefined lets Sitewake decide. */
  readonly rendered?: boolean;
  /** With their secrets. */
  readonly steps?: readonly Step[];
}

interface Pass {
  readonly result: PluckResult;
  /** Undefined where the reply was 304, or there was none. */
  readonly page?: FetchedPage;
}

/** Whether the site has refused the sign-in of exactly these steps. They are then done only when the user asks. */
export function isSignInRefused(result: PluckResult | undefined, steps: readonly Step[] | undefined): boolean {
  return result?.failure?.refusedSteps !== undefined && result.failure.refusedSteps === stepsKey(steps);
}

/** `checkTarget`, on the page as it is fetched or as it is drawn. A target that matches as fetched is not drawn unasked. */
export async function checkTargetFetchedOrDrawn(
  target: PluckTarget,
  earlier: PluckResult | undefined,
  context: PluckDrawingContext,
): Promise<PluckResult> {
  const { rendered, steps = [] } = context;
  if (steps.length > 0 && rendered === false) {
    const message = 'Its steps need the page to be drawn, which is switched off.';
    return failedResult(earlier, { code: 'step-failed', message }, context.now());
  }
  const way = steps.length > 0 || rendered ? 'drawn' : rendered === false ? 'fetched' : undefined;
  if (tracksWholePage(target) && steps.length === 0) return checkWholePage(target, earlier, context, way);
  if (way) return (await check(way, target, earlier, context)).result;

  const { result, page } = await check('fetched', target, earlier, context);
  const isUnfilled = result.failure
    ? /^(?:no-match|empty-page)$/.test(result.failure.code)
    : isOnlyPlaceholders(result);
  const signs = isUnfilled && page ? signsOf(page.snapshot) : undefined;
  if (!signs?.hasScripts) return result;
  const drawn = (await check('drawn', target, earlier, context)).result;
  return drawn.failure?.code === 'no-browser' && !signs.sign ? result : drawn;
}

function isOnlyPlaceholders({ items }: PluckResult): boolean {
  return items.every(({ values }) => values.every((value) => value === '' || PLACEHOLDER_TEXT.test(value)));
}

/** Steps act in the user's name, so a second look at the page in one check gets the same drawing. */
function drawingFetcher({ url }: PluckTarget, { renderer, steps = [] }: PluckDrawingContext): Fetcher {
  let first: Promise<readonly [DrawnReply, Uint8Array]> | undefined;
  return async (request) => {
    if (request.url !== url || steps.length === 0) return renderer(request);
    first ??= renderer(request, steps).then(async (reply) => [reply, await readBody(reply)] as const);
    const [reply, bytes] = await first;
    return { ...reply, body: replyWith(reply.url, bytes).body };
  };
}

async function check(
  way: Drawing['way'],
  target: PluckTarget,
  earlier: PluckResult | undefined,
  context: PluckDrawingContext,
): Promise<Pass> {
  const seen: { page?: FetchedPage } = {};
  const fetcher = way === 'fetched' ? context.fetcher : drawingFetcher(target, context);
  // A page that has not changed may draw something else.
  const from = way === 'fetched' || !earlier ? earlier : { ...earlier, etag: undefined, lastModified: undefined };
  const result = await checkTarget(target, from, {
    ...context,
    fetcher,
    onPage: (page) => Object.assign(seen, { page }),
  });
  const { page } = seen;
  if (result.failure?.code === 'sign-in-failed')
    return { result: { ...result, failure: { ...result.failure, refusedSteps: stepsKey(context.steps) } } };
  if (!page?.requests || page.status >= 400) return { result, page };

  // An error elsewhere on the page does not matter to a target that has all its items.
  const isSuspect =
    tracksWholePage(target) ||
    (result.failure ? /^(?:no-match|empty-page|error-page)$/.test(result.failure.code) : isOnlyPlaceholders(result)) ||
    result.items.length < (earlier?.items.length ?? 0) ||
    result.items.some(({ values }) => values.some((value) => FAILURE_TEXT.test(value)));
  const failure = isSuspect && (await (await context.treeReaders()).findDrawFailure(page.snapshot, page.requests));
  if (!failure) return { result, page };
  return context.accept || earlier?.accepted === failure.code
    ? { result: { ...result, accepted: failure.code }, page }
    : { result: failedResult(earlier, failure, context.now()), page };
}

/** A target without a recipe matches any page, so the choice between fetching and drawing is made as for a watch. */
async function checkWholePage(
  target: PluckTarget,
  earlier: PluckResult | undefined,
  context: PluckDrawingContext,
  required?: Drawing['way'],
): Promise<PluckResult> {
  const known = earlier?.drawing;
  const now = context.now();
  const way = earlier?.retrieved ? (isDrawn(known) ? 'drawn' : 'fetched') : (required ?? 'fetched');
  const isDue = !required && isTimeToAsk(known, now);
  const from = isDue && earlier ? { ...earlier, etag: undefined, lastModified: undefined } : earlier;
  const last = await check(way, target, from, context);
  const other = way === 'drawn' ? 'fetched' : 'drawn';
  const readBy = (drawing: Drawing | undefined, result: PluckResult): PluckResult =>
    result.failure ? result : { ...result, drawing };
  /** Keeps the items that the old way of loading found. The new way only supplies the page for the next comparison. */
  function switchTo(drawing: Drawing, { result }: Pass): PluckResult {
    if (result.failure || last.result.failure) return readBy(drawing, result);
    return {
      ...last.result,
      page: result.page,
      outline: result.outline,
      etag: undefined,
      lastModified: undefined,
      drawing,
    };
  }
  if (required === way) return readBy({ way }, last.result);
  if (required) return switchTo({ way: required }, await check(required, target, last.result, context));
  if (!last.page) return readBy(known, last.result);

  const { snapshot, requests } = last.page;
  const signs = way === 'fetched' ? signsOf(snapshot) : undefined;
  const looksFurther = signs && !signs.sign && isDue;
  const sign = looksFurther && (await hasFetchingScript(signs, snapshot.url, context.fetcher)) ? 'script' : signs?.sign;
  const isCandidate = signs
    ? sign && (isDue || isStrongerSign(sign, known?.sign) || last.result.failure?.code === 'empty-page')
    : isDue && !requests?.answered && !last.result.failure;
  const kept = isDue ? ({ way, askAt: now + ASK_AGAIN_MS } as const) : known;
  if (!isCandidate) return readBy(kept, last.result);

  const trial = await check(other, target, last.result, context);
  if (trial.result.failure || !trial.page) {
    const hasNoContent = sign === 'shell' && trial.result.failure;
    return hasNoContent
      ? { fields: [], items: [], ...earlier, checked: now, failure: hasNoContent }
      : readBy(known, last.result);
  }
  const [fetched, drawn] = way === 'fetched' ? [last.page, trial.page] : [trial.page, last.page];
  const needsScripts = await (await context.treeReaders()).saysMore(fetched.snapshot, drawn.snapshot);
  const drawing: Drawing = needsScripts
    ? { way: 'drawn', askAt: now + ASK_AGAIN_MS }
    : afterEmptyTrial(sign, drawn.requests, now);
  if (drawing.way === way) return readBy(drawing, last.result);
  // An earlier drawing said nothing more, so what this one adds is news.
  return known?.trial === 'nothing-more' ? readBy(drawing, trial.result) : switchTo(drawing, trial);
}
