import { hashOf } from '../../hash.ts';
import type { Fetcher, Login } from '../../net/fetcher.ts';
import { forwardTargets } from '../../obstacles/forward-targets.ts';
import { outlineOf } from '../../obstacles/outline.ts';
import { summarizePage } from '../../obstacles/page-summary.ts';
import { summarizeReply } from '../../obstacles/reply-summary.ts';
import { codeOf, messageOf, Trouble } from '../../trouble.ts';
import { type FailureCause, findFailure } from '../../watch/check/failure.ts';
import { type FetchedPage, fetchPage } from '../../watch/check/fetch-page.ts';
import { followForwards } from '../../watch/check/follow-forwards.ts';
import { type Extraction, type PluckResult, shownItems } from '../result.ts';
import { identityOf } from '../story.ts';
import { type PluckTarget, tracksWholePage } from '../target.ts';
import { compileRegex } from './captures.ts';
import { type ExtractTools, extract } from './extract.ts';

interface PluckContext extends ExtractTools {
  readonly fetcher: Fetcher;
  readonly login?: Login;
  now(): number;
  /** Stops the check, which then throws and has no result. */
  readonly signal?: AbortSignal;
  /** The user has confirmed that what looks like a failure is the real page. */
  readonly accept?: boolean;
}

/** The first lines are enough to recognise a page, and keep the stored result small. */
const OUTLINE_LINES = 60;

export function recipeKey({ url, regex, fields, selector, parts }: PluckTarget): string {
  return hashOf(JSON.stringify([url, regex, fields, selector, parts])).toString(16);
}

/** Fetches a target. Whatever goes wrong is noted in the result, which keeps the last good items. */
export async function checkTarget(
  target: PluckTarget,
  earlier: PluckResult | undefined,
  context: PluckContext,
): Promise<PluckResult> {
  try {
    const result = await retrieve(target, earlier?.recipe === recipeKey(target) ? earlier : undefined, context);
    return 'code' in result ? failedResult(earlier, result, context.now()) : result;
  } catch (error) {
    context.signal?.throwIfAborted();
    return failedResult(earlier, { code: codeOf(error) ?? 'failed', message: messageOf(error) }, context.now());
  }
}

async function retrieve(
  target: PluckTarget,
  earlier: PluckResult | undefined,
  context: PluckContext,
): Promise<PluckResult | FailureCause> {
  // webpluck's files may name these, which is no reason to refuse their other targets.
  const [retired] = /^(?:gopher|news|nntp):/.exec(target.url) ?? [];
  if (retired) throw new Trouble('bad-url', `Sitewake reads web and FTP addresses, not ${retired} ones.`);
  if (target.regex) compileRegex(target);
  // A 304 has no body, so a result that still lacks an outline asks for the whole page.
  const fetched = await fetchPage(target, context, earlier?.outline ? earlier : {}, context);
  const now = context.now();
  if (fetched.status === 304 && earlier) return { ...earlier, checked: now, retrieved: now, failure: undefined };
  const own = await readItems(target, fetched, earlier, context);
  if (own) return own;
  // The refresh or frame itself may be what the target reads, so it is followed only now.
  const behind = await followForwards(fetched, target, context, context);
  const result = behind === fetched ? undefined : await readItems(target, behind, earlier, context);
  if (result) return result;
  const fault = findFailure(behind, { requestedUrl: target.url });
  if (fault?.code === 'empty-page') throw new Trouble(fault.code, fault.message);
  const what = target.selector ? 'selector' : 'regex';
  throw new Trouble(
    'no-match',
    earlier?.retrieved
      ? `The ${what} no longer matches anything. The page may have been redesigned.`
      : `The ${what} matches nothing on the page.`,
  );
}

/** Undefined when nothing matches. */
async function readItems(
  target: PluckTarget,
  fetched: FetchedPage,
  earlier: PluckResult | undefined,
  context: PluckContext,
): Promise<PluckResult | FailureCause | undefined> {
  const { snapshot, header, validators } = fetched;
  const now = context.now();
  if (tracksWholePage(target) && forwardTargets(snapshot, header).length > 0) return undefined;
  const fault = findFailure(fetched, { requestedUrl: target.url, outline: earlier?.outline });
  // A page with nothing to read may still hold what a regex wants, in a script or a meta tag.
  const isEmpty = fault?.code === 'empty-page';
  if (isEmpty && !target.regex) return undefined;
  const isAccepted = fault?.isJudged && (context.accept || fault.code === earlier?.accepted);
  if (fault && !isEmpty && !isAccepted) return fault;
  const page = summarizeReply(snapshot, header)?.page ?? summarizePage('');
  const outline = outlineOf({ ...page, lines: page.lines.slice(0, OUTLINE_LINES) }, snapshot.url);
  const accepted = isAccepted ? findFailure(fetched, { requestedUrl: target.url })?.code : undefined;
  const findings = await extract(target, snapshot, context, earlier);
  if (findings.items.length === 0) return undefined;
  return { ...resultOf(target, findings, earlier, now), ...validators, outline, accepted };
}

export function failedResult(
  earlier: PluckResult | undefined,
  { code, message, isJudged }: FailureCause,
  checked: number,
): PluckResult {
  return { fields: [], items: [], ...earlier, checked, failure: { code, message, isJudged } };
}

/** `earlier` must come from the same recipe. */
export function resultOf(
  target: PluckTarget,
  findings: Extraction,
  earlier: PluckResult | undefined,
  now: number,
): PluckResult {
  const { fields, base, page } = findings;
  const isNewPage = tracksWholePage(target) && page?.fingerprint !== earlier?.page?.fingerprint;
  const known = new Map(isNewPage ? [] : earlier?.items.map((item) => [identityOf(fields, item.values), item.found]));
  const items = findings.items.map((item) => ({ ...item, found: known.get(identityOf(fields, item.values)) ?? now }));
  const shown = (of: Extraction): string => JSON.stringify(shownItems(target, of).map(({ values }) => values));
  const isSame = earlier && !isNewPage && shown(earlier) === shown(findings);
  return {
    checked: now,
    retrieved: now,
    updated: isSame ? earlier.updated : now,
    began: earlier?.began ?? now,
    recipe: recipeKey(target),
    fields,
    items,
    base,
    page,
  };
}
