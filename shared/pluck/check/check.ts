import { hashOf } from '../../hash.ts';
import { decodePage } from '../../html/decode.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import type { Fetcher, Login } from '../../net/fetcher.ts';
import { forwardTargets } from '../../obstacles/forward-targets.ts';
import { outlineOf } from '../../obstacles/outline.ts';
import { summarizePage } from '../../obstacles/page-summary.ts';
import { summarizeReply } from '../../obstacles/reply-summary.ts';
import { MAX_MATCHES, type RegexMatcher, tooManyMatches } from '../../regex/matcher.ts';
import { codeOf, messageOf, Trouble } from '../../trouble.ts';
import { type FailureCause, findFailure } from '../../watch/check/failure.ts';
import { type FetchedPage, fetchPage } from '../../watch/check/fetch-page.ts';
import { followForwards } from '../../watch/check/follow-forwards.ts';
import { type Extraction, type PluckResult, type Repair, shownItems } from '../result.ts';
import { type PluckTarget, tracksWholePage } from '../target.ts';
import { compileRegex } from './captures.ts';
import { type ExtractTools, extract } from './extract.ts';
import { nextPageOf } from './next-page.ts';
import { areSameRows, trackItems, volatileParameters } from './track-items.ts';

export interface PluckContext extends ExtractTools {
  readonly fetcher: Fetcher;
  readonly login?: Login;
  now(): number;
  /** Stops the check, which then throws and has no result. */
  readonly signal?: AbortSignal;
  /** The user has confirmed that what looks like a failure is the real page. */
  readonly accept?: boolean;
  /** Sees the page that the items are read from. */
  onPage?(page: FetchedPage): void;
  /** Passed in for the same reason as `treeReaders`. */
  proposeRepair(source: string, last: Extraction, match: RegexMatcher): Promise<Repair | undefined>;
}

type PluckFailure = FailureCause & { readonly repair?: Repair };

/** The first lines are enough to recognise a page, and keep the stored result small. */
const OUTLINE_LINES = 60;

export function recipeKey({ url, regex, fields, selector, parts, pages = 1 }: PluckTarget): string {
  return hashOf(JSON.stringify([url, regex, fields, selector, parts, ...(pages > 1 ? [pages] : [])])).toString(16);
}

/** Fetches a target. Whatever goes wrong is noted in the result, which keeps the last good items. */
export async function checkTarget(
  target: PluckTarget,
  earlier: PluckResult | undefined,
  context: PluckContext,
): Promise<PluckResult> {
  try {
    const result = await retrieve(target, earlier, context);
    return 'code' in result ? failedResult(earlier, result, context.now()) : result;
  } catch (error) {
    context.signal?.throwIfAborted();
    return failedResult(earlier, { code: codeOf(error) ?? 'failed', message: messageOf(error) }, context.now());
  }
}

/** The result, if the target has not been edited since. */
export function ofSameRecipe(target: PluckTarget, result: PluckResult | undefined): PluckResult | undefined {
  return result?.recipe === recipeKey(target) ? result : undefined;
}

async function retrieve(
  target: PluckTarget,
  stored: PluckResult | undefined,
  context: PluckContext,
): Promise<PluckResult | PluckFailure> {
  const earlier = ofSameRecipe(target, stored);
  // webpluck's files may name these, which is no reason to refuse their other targets.
  const [retired] = /^(?:gopher|news|nntp):/.exec(target.url) ?? [];
  if (retired) throw new Trouble('bad-url', `Sitewake reads web and FTP addresses, not ${retired} ones.`);
  if (target.regex) compileRegex(target);
  // A 304 has no body, so a result that still lacks an outline asks for the whole page.
  const fetched = await fetchPage(target, context, earlier?.outline ? earlier : {}, context);
  const now = context.now();
  if (fetched.status === 304 && earlier) return { ...earlier, checked: now, retrieved: now, failure: undefined };
  const own = await readItems(target, fetched, stored, context);
  if (own) return own;
  // The refresh or frame itself may be what the target reads, so it is followed only now.
  const behind = await followForwards(fetched, target, context, context);
  const result = behind === fetched ? undefined : await readItems(target, behind, stored, context);
  if (result) return result;
  const fault = findFailure(behind, { requestedUrl: target.url });
  if (fault?.code === 'empty-page') throw new Trouble(fault.code, fault.message);
  const what = target.selector ? 'selector' : 'regex';
  if (!earlier?.retrieved) throw new Trouble('no-match', `The ${what} matches nothing on the page.`);
  const { bytes, contentType } = behind.snapshot;
  return {
    code: 'no-match',
    message: `The ${what} no longer matches anything. The page may have been redesigned.`,
    repair: await context
      .proposeRepair(decodePage(bytes, contentType).text, earlier, context.match)
      .catch(() => undefined),
  };
}

/** Undefined when nothing matches. */
async function readItems(
  target: PluckTarget,
  fetched: FetchedPage,
  stored: PluckResult | undefined,
  context: PluckContext,
): Promise<PluckResult | FailureCause | undefined> {
  context.onPage?.(fetched);
  const { snapshot, header, validators } = fetched;
  const earlier = ofSameRecipe(target, stored);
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
  const findings = await readPages(target, snapshot, context, earlier);
  if (!findings) return undefined;
  const volatile = await volatileParameters(findings, earlier, async () => {
    const again = await fetchPage({ url: target.url }, context, {}, context).catch(() => undefined);
    return again && readPages(target, again.snapshot, context, earlier).catch(() => undefined);
  });
  // An unchanged first page says nothing of the next ones.
  const isOnePage = (target.pages ?? 1) === 1;
  return { ...resultOf(target, findings, stored, now, volatile), ...(isOnePage && validators), outline, accepted };
}

/** The items of a page and of as many next pages as the target asks for. Undefined when the first has none. */
async function readPages(
  target: PluckTarget,
  first: Snapshot,
  context: PluckContext,
  earlier?: PluckResult,
): Promise<Extraction | undefined> {
  const findings = await extract(target, first, context, earlier);
  // After a redesign, a selector may still match items whose fields it no longer finds.
  if (!findings.items.some(({ values }) => values.some(Boolean))) return undefined;
  let { items } = findings;
  const visited = new Set([first.url]);
  for (let number = 2, page = first; number <= (target.pages ?? 1) && !tracksWholePage(target); number++) {
    const url = nextPageOf(decodePage(page.bytes, page.contentType).text, page.url);
    if (!url || visited.size === visited.add(url).size) break;
    const fetched = await fetchPage({ url }, context, {}, context);
    const fault = findFailure(fetched, { requestedUrl: url });
    if (fault && fault.code !== 'empty-page') throw new Trouble(fault.code, `Page ${number}: ${fault.message}`);
    page = fetched.snapshot;
    items = items.concat((await extract(target, page, context)).items);
  }
  if (items.length > MAX_MATCHES) throw tooManyMatches();
  return { ...findings, items };
}

export function failedResult(
  earlier: PluckResult | undefined,
  { code, message, isJudged, repair }: PluckFailure,
  checked: number,
): PluckResult {
  return { fields: [], items: [], ...earlier, checked, failure: { code, message, isJudged, repair } };
}

/** `earlier` may come from another recipe. The items that both have then keep their New marks. */
export function resultOf(
  target: PluckTarget,
  findings: Extraction,
  earlier: PluckResult | undefined,
  now: number,
  volatile: string[] | undefined = earlier?.volatile,
): PluckResult {
  const { fields, base, page } = findings;
  const isSameRecipe = earlier?.recipe === recipeKey(target);
  const isNewPage = tracksWholePage(target) && page?.fingerprint !== earlier?.page?.fingerprint;
  // What only another recipe finds was on the page before. After a failure, though, it may have come meanwhile.
  const foundAt = isSameRecipe || earlier?.failure ? now : (earlier?.began ?? now);
  const { items, gone, kept } = trackItems(findings, isNewPage ? undefined : earlier, { now, foundAt, volatile });
  if (earlier && !isSameRecipe && kept === 0) return resultOf(target, findings, undefined, now);
  const isSame =
    isSameRecipe &&
    !isNewPage &&
    areSameRows(fields, shownItems(target, earlier), shownItems(target, findings), volatile);
  return {
    checked: now,
    retrieved: now,
    updated: isSame ? earlier.updated : now,
    began: earlier?.began ?? now,
    recipe: recipeKey(target),
    fields,
    items,
    gone,
    volatile,
    base,
    page,
  };
}
