import type { Fetcher, Login } from '../net/fetcher.ts';
import { hashOf } from '../text/hash.ts';
import { codeOf, messageOf, Trouble } from '../trouble.ts';
import { faultOf } from '../watch/failure.ts';
import { fetchPage } from '../watch/fetch-page.ts';
import { compileRegex } from './captures.ts';
import { extract, type Tools } from './extract.ts';
import { type Findings, type Result, shownItems } from './result.ts';
import { identityOf } from './story.ts';
import { type Target, tracksWholePage } from './target.ts';

interface PluckContext extends Tools {
  readonly fetcher: Fetcher;
  readonly login?: Login;
  now(): number;
  /** Stops the check, which then throws and has no result. */
  readonly signal?: AbortSignal;
}

export function recipeKey({ url, regex, fields, selector, parts }: Target): string {
  return hashOf(JSON.stringify([url, regex, fields, selector, parts])).toString(16);
}

/** Fetches a target. Whatever goes wrong is noted in the result, which keeps the last good items. */
export async function checkTarget(target: Target, earlier: Result | undefined, context: PluckContext): Promise<Result> {
  try {
    return await retrieve(target, earlier?.recipe === recipeKey(target) ? earlier : undefined, context);
  } catch (error) {
    context.signal?.throwIfAborted();
    const failure = { code: codeOf(error) ?? 'failed', message: messageOf(error) };
    return { fields: [], items: [], ...earlier, checked: context.now(), failure };
  }
}

async function retrieve(target: Target, earlier: Result | undefined, context: PluckContext): Promise<Result> {
  // webpluck's files may name these, which is no reason to refuse their other targets.
  const [retired] = /^(?:gopher|news|nntp):/.exec(target.url) ?? [];
  if (retired) throw new Trouble('bad-url', `Sitewake reads web and FTP addresses, not ${retired} ones.`);
  if (target.regex) compileRegex(target);
  const fetched = await fetchPage(target, context, earlier ?? {}, context);
  const now = context.now();
  if (fetched.status === 304 && earlier) return { ...earlier, checked: now, retrieved: now, failure: undefined };
  const fault = faultOf(fetched, { requestedUrl: target.url });
  // A page with nothing to read may still hold what a regex wants, in a script or a meta tag.
  if (fault && !(fault.code === 'empty-page' && target.regex)) throw new Trouble(fault.code, fault.message);
  const findings = await extract(target, fetched.snapshot, context, earlier);
  if (findings.items.length > 0) return { ...resultOf(target, findings, earlier, now), ...fetched.validators };
  if (fault) throw new Trouble(fault.code, fault.message);
  const what = target.selector ? 'selector' : 'regex';
  throw new Trouble(
    'no-match',
    earlier?.retrieved
      ? `The ${what} no longer matches anything. The page may have been redesigned.`
      : `The ${what} matches nothing on the page.`,
  );
}

/** `earlier` is by the same recipe. */
export function resultOf(target: Target, findings: Findings, earlier: Result | undefined, now: number): Result {
  const { fields, base, page } = findings;
  const isNewPage = tracksWholePage(target) && page?.fingerprint !== earlier?.page?.fingerprint;
  const known = new Map(isNewPage ? [] : earlier?.items.map((item) => [identityOf(fields, item.values), item.found]));
  const items = findings.items.map((item) => ({ ...item, found: known.get(identityOf(fields, item.values)) ?? now }));
  const shown = (of: Findings): string => JSON.stringify(shownItems(target, of).map(({ values }) => values));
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
