import type { Snapshot } from '../html/snapshot.ts';
import { shorten } from '../text/format.ts';
import {
  CAPTION_LENGTH,
  hasLittleContent,
  hasLostProse,
  hasTextMatching,
  isNotice,
  NOTICE_LENGTH,
  type ObstacleEvidence,
} from './evidence.ts';
import { isLoginWall } from './login-wall.ts';
import { type ContentLoss, isOutage, lossBetween, redirectsHome, totalLength } from './lost-content.ts';
import type { ObstacleCode } from './obstacle-codes.ts';
import { type ContentOutline, outlineOf } from './outline.ts';
import { type PageSummary, summarizePage } from './page-summary.ts';
import {
  CAPTCHA_WIDGET,
  CHALLENGE_ADDRESS,
  CHALLENGE_HEADERS,
  CHALLENGE_TEXT,
  CHALLENGE_TITLE,
  ERROR_TEXT,
  ERROR_TITLE,
  PLACEHOLDER,
} from './patterns.ts';
import { decodeIfHtml, summarizeReply } from './reply-summary.ts';

/** What a server sent in place of the page. */
export interface Obstacle {
  readonly code: ObstacleCode;
  readonly message: string;
  /** The status was a success and Sitewake judged otherwise, so the user may accept the reply as the page. */
  readonly isJudged: boolean;
}

export interface ObstacleContext {
  /** The address that was asked for, before redirects. */
  readonly requestedUrl: string;
  readonly header?: (lowerCaseName: string) => string | undefined;
  /** The last good copy, which settles doubtful cases. */
  readonly previous?: Snapshot;
  /** Stands in for `previous` where that copy is not stored. */
  readonly outline?: ContentOutline;
}

const MESSAGES: Readonly<Record<ObstacleCode, string>> = {
  'signed-out': 'The site asks you to sign in.',
  challenge: 'The site shows a check for robots in place of the page.',
  'empty-page': 'The page is empty. It may be down, or drawn by JavaScript.',
  'error-page': 'The site shows an error or a notice in place of the page.',
};

const REDIRECTED_HOME = 'The address now leads to the home page. You may be signed out, or the page may be gone.';
const QUOTE_LENGTH = 160;
/** How much prose of two copies is compared. */
const COMPARED_PROSE = 100_000;

/** Says whether a reply is a login wall, a challenge, an error or an empty page. In doubt, it is none. */
export function findObstacle(snapshot: Snapshot, context: ObstacleContext): Obstacle | undefined {
  const { header, requestedUrl, previous } = context;
  if (CHALLENGE_HEADERS.some((name) => /challenge|captcha/.test(header?.(name) ?? ''))) {
    return { ...obstacle('challenge'), isJudged: false };
  }
  const code = classify(snapshot, context);
  const page = summarizeReply(snapshot, header)?.page;
  if (code) {
    // A page that its scripts draw has always looked empty, and the user may have said that this is the page.
    const wasSameBefore = previous && classify(previous, { requestedUrl }) === code;
    // A page that was empty from the start cannot be accepted, because there would be nothing to watch.
    const isJudged = code !== 'empty-page' || previous !== undefined;
    return wasSameBefore ? undefined : { ...obstacle(code, page?.lines), isJudged };
  }
  const { earlier, now, loss } = findLostContent(snapshot, context) ?? {};
  if (!earlier || !now || !loss) return undefined;
  if (newlyRedirectsHome(snapshot, context)) return obstacle('signed-out', loss.added, REDIRECTED_HOME);
  return isOutage(earlier, now, loss) ? obstacle('error-page', loss.added) : undefined;
}

export function obstacle(code: ObstacleCode, lines: readonly string[] = [], cause: string = MESSAGES[code]): Obstacle {
  const quote = shorten(lines.slice(0, QUOTE_LENGTH).join(' · '), QUOTE_LENGTH);
  return { code, message: quote ? `${cause} It now says: “${quote}”` : cause, isJudged: true };
}

function newlyRedirectsHome({ url }: Snapshot, { requestedUrl, previous, outline }: ObstacleContext): boolean {
  return redirectsHome(requestedUrl, url) && !redirectsHome(requestedUrl, (previous ?? outline)?.url ?? url);
}

/** Both copies and what was lost between them. A page of its usual size is not compared. */
export function findLostContent(
  snapshot: Snapshot,
  context: ObstacleContext,
): { earlier: ContentOutline; now: ContentOutline; loss: ContentLoss } | undefined {
  const { previous, outline, header } = context;
  const reply = (previous || outline) && summarizeReply(snapshot, header);
  if (!reply) return undefined;
  const isHome = newlyRedirectsHome(snapshot, context);
  // Menus and footers that are not marked as such make a notice look long.
  const isSmaller = previous && snapshot.bytes.length < 0.95 * previous.bytes.length;
  if (!isHome && !isSmaller && (reply.page.isLong || totalLength(reply.page.lines) >= 2 * NOTICE_LENGTH))
    return undefined;
  const page = reply.page.isLong ? summarizePage(reply.html, isHome ? COMPARED_PROSE : undefined) : reply.page;
  if (page.isLong && !isHome) return undefined;
  const earlier = previous ? outlineOf(summarizePage(decodeIfHtml(previous), COMPARED_PROSE), previous.url) : outline;
  const now = outlineOf(page, snapshot.url);
  const loss = earlier && lossBetween(earlier, now);
  return loss && { earlier, now, loss };
}

function classify(snapshot: Snapshot, { header, requestedUrl, previous }: ObstacleContext): ObstacleCode | undefined {
  if (snapshot.bytes.every((byte) => byte === 32 || (byte >= 9 && byte <= 13))) return 'empty-page';
  const reply = summarizeReply(snapshot, header);
  if (!reply) return undefined;
  const { html, page, hasChallengeSource } = reply;
  const previousHtml = previous && (() => decodeIfHtml(previous));
  let summary: PageSummary | undefined;
  function previousSummary(): PageSummary | undefined {
    const source = summary ? '' : previousHtml?.();
    if (source) summary = summarizePage(source);
    return summary;
  }
  const evidence = { page, html, url: snapshot.url, requestedUrl, previousHtml, previousSummary };
  if ((hasChallengeSource && !page.isLong) || (isNotice(page) && showsChallenge(evidence))) return 'challenge';
  if (isLoginWall(evidence)) return 'signed-out';
  if (!isNotice(page)) return undefined;
  if (showsError(page)) return 'error-page';
  return page.objects === 0 && PLACEHOLDER.test(page.text) ? 'empty-page' : undefined;
}

function showsChallenge(evidence: ObstacleEvidence): boolean {
  const { page, html, url, requestedUrl } = evidence;
  const isTiny = page.text.length < CAPTION_LENGTH;
  // A contact form with a captcha has fields too.
  const isLoneCaptcha = page.fields === 0 && CAPTCHA_WIDGET.test(html);
  if (isLoneCaptcha && ((isTiny && page.prose === '') || hasLostProse(evidence))) return true;
  if (!CHALLENGE_ADDRESS.test(requestedUrl) && CHALLENGE_ADDRESS.test(page.refresh?.target || url)) return true;
  // Words inside a form are left out, or every contact form with a captcha would count.
  return (
    CHALLENGE_TITLE.test(page.title) ||
    (isTiny ? CHALLENGE_TEXT.test(page.text) : hasTextMatching(page, CHALLENGE_TEXT))
  );
}

function showsError(page: PageSummary): boolean {
  const labels = [page.title, page.headings[0]?.text ?? ''];
  return (
    labels.some((label) => ERROR_TITLE.test(label)) || (hasLittleContent(page) && hasTextMatching(page, ERROR_TEXT))
  );
}
