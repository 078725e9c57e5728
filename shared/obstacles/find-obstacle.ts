import type { Snapshot } from '../html/snapshot.ts';
import { shorten } from '../text/format.ts';
import {
  CAPTION_LENGTH,
  hasLostContent,
  hasTextMatching,
  isBare,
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
  ERROR_STATUS,
  ERROR_TEXT,
  ERROR_TITLE,
  PLACEHOLDER,
} from './patterns.ts';
import { decodeIfHtml, summarizeReply } from './reply-summary.ts';

/** What a server sent in place of the page. */
export interface Obstacle {
  readonly code: ObstacleCode;
  readonly message: string;
  /** The server called it a success, so the user may know better and say that this is the page now. */
  readonly isJudged: boolean;
}

export interface ObstacleContext {
  /** The address that was asked for, before redirects. */
  readonly requestedUrl: string;
  readonly header?: (lowerCaseName: string) => string | undefined;
  /** The last good copy, which settles doubtful cases. */
  readonly previous?: Snapshot;
  /** In its place, where the copy itself is not kept. */
  readonly outline?: ContentOutline;
}

const MESSAGES: Readonly<Record<ObstacleCode, string>> = {
  'signed-out': 'The site asks you to sign in.',
  challenge: 'The site shows a check for robots in place of the page.',
  'empty-page': 'The page is empty. It may be down, or drawn by JavaScript.',
  'error-page': 'The site shows an error or a notice in place of the page.',
};

const LEADS_HOME = 'The address now leads to the home page. You may be signed out, or the page may be gone.';
const QUOTE_LENGTH = 160;
/** How much prose of two copies is compared. */
const COMPARED = 100_000;

/** Says whether a reply is a login wall, a challenge, an error or an empty page. In doubt, it is none. */
export function findObstacle(snapshot: Snapshot, circumstances: ObstacleContext): Obstacle | undefined {
  const { header, requestedUrl, previous } = circumstances;
  if (CHALLENGE_HEADERS.some((name) => /challenge|captcha/.test(header?.(name) ?? ''))) {
    return { ...obstacle('challenge'), isJudged: false };
  }
  const code = classify(snapshot, circumstances);
  const page = summarizeReply(snapshot, header)?.page;
  if (code) {
    // A page that its scripts draw has always looked empty, and the user may have said that this is the page.
    const isUsual = previous && classify(previous, { requestedUrl }) === code;
    // To accept a page that has never shown anything would be to watch nothing.
    const isJudged = code !== 'empty-page' || previous !== undefined;
    return isUsual ? undefined : { ...obstacle(code, page?.lines), isJudged };
  }
  const { earlier, now, loss } = findLostContent(snapshot, circumstances) ?? {};
  if (!earlier || !now || !loss) return undefined;
  if (nowLeadsHome(snapshot, circumstances)) return obstacle('signed-out', loss.added, LEADS_HOME);
  return isOutage(earlier, now, loss) ? obstacle('error-page', loss.added) : undefined;
}

export function obstacle(code: ObstacleCode, lines: readonly string[] = [], cause: string = MESSAGES[code]): Obstacle {
  const quote = shorten(lines.slice(0, QUOTE_LENGTH).join(' · '), QUOTE_LENGTH);
  return { code, message: quote ? `${cause} It now says: “${quote}”` : cause, isJudged: true };
}

function nowLeadsHome({ url }: Snapshot, { requestedUrl, previous, outline }: ObstacleContext): boolean {
  return redirectsHome(requestedUrl, url) && !redirectsHome(requestedUrl, (previous ?? outline)?.url ?? url);
}

/** Both copies and what was lost between them. An ordinary page is spared the comparison. */
export function findLostContent(
  snapshot: Snapshot,
  circumstances: ObstacleContext,
): { earlier: ContentOutline; now: ContentOutline; loss: ContentLoss } | undefined {
  const { previous, outline, header } = circumstances;
  const top = (previous || outline) && summarizeReply(snapshot, header);
  if (!top) return undefined;
  const isHome = nowLeadsHome(snapshot, circumstances);
  // Menus and footers that are not marked as such make a notice look long.
  const isSmaller = previous && snapshot.bytes.length < 0.95 * previous.bytes.length;
  if (!isHome && !isSmaller && (top.page.isLong || totalLength(top.page.lines) >= 2 * NOTICE_LENGTH)) return undefined;
  const page = top.page.isLong ? summarizePage(top.html, isHome ? COMPARED : undefined) : top.page;
  if (page.isLong && !isHome) return undefined;
  const earlier = previous ? outlineOf(summarizePage(decodeIfHtml(previous), COMPARED), previous.url) : outline;
  const now = outlineOf(page, snapshot.url);
  const loss = earlier && lossBetween(earlier, now);
  return loss && { earlier, now, loss };
}

function classify(snapshot: Snapshot, { header, requestedUrl, previous }: ObstacleContext): ObstacleCode | undefined {
  if (snapshot.bytes.every((byte) => byte === 32 || (byte >= 9 && byte <= 13))) return 'empty-page';
  const top = summarizeReply(snapshot, header);
  if (!top) return undefined;
  const { html, page, hasChallengeSource } = top;
  const earlier = previous && (() => decodeIfHtml(previous));
  let surveyed: PageSummary | undefined;
  function before(): PageSummary | undefined {
    const source = surveyed ? '' : earlier?.();
    if (source) surveyed = summarizePage(source);
    return surveyed;
  }
  const suspect = { page, html, url: snapshot.url, requestedUrl, earlier, before };
  if ((hasChallengeSource && !page.isLong) || (isNotice(page) && showsChallenge(suspect))) return 'challenge';
  if (isLoginWall(suspect)) return 'signed-out';
  if (!isNotice(page)) return undefined;
  if (showsError(suspect)) return 'error-page';
  return page.objects === 0 && PLACEHOLDER.test(page.text) ? 'empty-page' : undefined;
}

function showsChallenge(suspect: ObstacleEvidence): boolean {
  const { page, html, url, requestedUrl } = suspect;
  const isTiny = page.text.length < CAPTION_LENGTH;
  // A contact form with a captcha has fields too.
  const isLoneCaptcha = page.fields === 0 && CAPTCHA_WIDGET.test(html);
  if (isLoneCaptcha && ((isTiny && page.prose === '') || hasLostContent(suspect))) return true;
  if (!CHALLENGE_ADDRESS.test(requestedUrl) && CHALLENGE_ADDRESS.test(page.refresh?.target ?? url)) return true;
  // Words inside a form are left out, or every contact form with a captcha would count.
  return (
    CHALLENGE_TITLE.test(page.title) ||
    (isTiny ? CHALLENGE_TEXT.test(page.text) : hasTextMatching(page, CHALLENGE_TEXT))
  );
}

function showsError(suspect: ObstacleEvidence): boolean {
  const labelsOf = (survey?: PageSummary): string[] => [survey?.title ?? '', survey?.headings[0]?.text ?? ''];
  const has = (survey: PageSummary | undefined, words: RegExp): boolean =>
    labelsOf(survey).some((label) => words.test(label));
  const { page, before } = suspect;
  if (has(page, ERROR_TITLE) || (isBare(page) && hasTextMatching(page, ERROR_TEXT))) return true;
  // In another language there is only the number to go by, and "Room 404" had one before.
  return has(page, ERROR_STATUS) && !has(before(), /\d/) && hasLostContent(suspect);
}
