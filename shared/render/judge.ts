import type { Rules } from '../diff/rules.ts';
import { isHtmlType, type Snapshot } from '../html/snapshot.ts';
import { isSameSite } from '../net/address.ts';
import { decodeIfHtml } from '../obstacles/reply-summary.ts';
import { shorten } from '../text/format.ts';
import type { FailedRequest, RequestReport } from './in-page/activity.ts';
import { linesNotIn, pageLinesOf } from './main-content.ts';
import { FAILURE_TEXT, PLACEHOLDER_TEXT } from './wording.ts';

interface DrawFailure {
  readonly code: 'draw-failed';
  readonly message: string;
  /** The user may still say that this is the page. */
  readonly isJudged: true;
}

/** Main content of up to this length is no more than a heading and a notice. */
const NOTICE_LENGTH = 250;
const lengthOf = (lines: readonly string[]): number => lines.join(' ').length;

/** Says why a drawn page is not the content: its scripts drew an error, or nothing. `previous` is the last good copy. */
export async function findDrawFailure(
  snapshot: Snapshot,
  requests: RequestReport,
  { rules, previous }: { readonly rules?: Rules; readonly previous?: Snapshot } = {},
): Promise<DrawFailure | undefined> {
  if (!isHtmlType(snapshot.contentType)) return undefined;
  const { failed, answered, laterTexts, reactions } = requests;
  if (failed.length === 0 && !hasSuspectText(decodeIfHtml(snapshot))) return undefined;
  const { main } = await pageLinesOf(snapshot, rules);
  const earlier = previous && (await pageLinesOf(previous, rules)).main;
  // Text that the last good copy also had is normal for this page.
  const known = new Set(earlier);
  const fresh = main.filter((line) => line.length <= NOTICE_LENGTH && !known.has(line));
  const isShort = lengthOf(main) <= NOTICE_LENGTH;
  const lost = earlier ? linesNotIn(earlier, main) : [];
  const own = failed.find((request) => isOutage(request) && isSameSite(request.url, snapshot.url));
  const request = own ?? failed[0];
  const shows = (texts: readonly string[], line: string): boolean => texts.some((text) => line.includes(text));

  const error = fresh.find((line) =>
    FAILURE_TEXT.test(line)
      ? request
        ? shows(laterTexts, line)
        : isShort && (!earlier || lengthOf(lost) > lengthOf(main))
      : // In any language, this is what a page says when it is refused the only data that it asked for.
        own && answered === 0 && shows(reactions, line) && lengthOf(reactions) <= NOTICE_LENGTH,
  );
  if (error) return failure(`The page says “${shorten(error, 160)}”`, request);
  const placeholder = fresh.find((line) => PLACEHOLDER_TEXT.test(line));
  if (placeholder && (isShort || own || lost.length > 0))
    return failure(`The page still says “${placeholder}”`, request);
  const hasOnlyLost = earlier && lost.length > 0 && linesNotIn(main, earlier).length === 0;
  return own && (hasOnlyLost || main.length === 0) ? failure('The page’s scripts left content out', own) : undefined;
}

/** Spares an ordinary page a second reading. */
function hasSuspectText(html: string): boolean {
  for (const [text] of html.matchAll(/(?<=>)[^<>]{3,300}(?=<)/g))
    if (PLACEHOLDER_TEXT.test(text.trim()) || FAILURE_TEXT.test(text)) return true;
  return false;
}

/** A 404 may well be how a site says that there is nothing today. */
function isOutage({ status }: FailedRequest): boolean {
  return status === 0 || status >= 500 || [401, 403, 408, 429].includes(status);
}

function failure(what: string, request?: FailedRequest): DrawFailure {
  const result = request?.status ? `was answered with HTTP ${request.status}` : 'failed';
  const why = request ? `, after its request for ${shorten(request.url, 100)} ${result}` : '';
  return { code: 'draw-failed', message: `${what}${why}.`, isJudged: true };
}
