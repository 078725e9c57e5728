import type { Snapshot } from '../html/snapshot.ts';
import { shorten } from '../text/format.ts';
import { isLoginWall } from './login-wall.ts';
import { isOutage, type Loss, leadsHome, lengthOf, lossBetween } from './lost-content.ts';
import type { ObstacleCode } from './obstacle-codes.ts';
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
} from './obstacle-signs.ts';
import { type Outline, outlineOf } from './outline.ts';
import { htmlOf, readTop } from './read-top.ts';
import { type Survey, surveyTop } from './survey.ts';
import { CAPTION, hasLostContent, isBare, isNotice, NOTICE, type Suspect, says } from './suspect.ts';

/** What a server sent in place of the page. */
export interface Obstacle {
  readonly code: ObstacleCode;
  readonly message: string;
  /** The server called it a success, so the user may know better and say that this is the page now. */
  readonly isJudged: boolean;
}

export interface Circumstances {
  /** The address that was asked for, before redirects. */
  readonly requestedUrl: string;
  readonly header?: (lowerCaseName: string) => string | undefined;
  /** The last good copy, which settles doubtful cases. */
  readonly previous?: Snapshot;
  /** In its place, where the copy itself is not kept. */
  readonly outline?: Outline;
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
export function findObstacle(snapshot: Snapshot, circumstances: Circumstances): Obstacle | undefined {
  const { header, requestedUrl, previous } = circumstances;
  if (CHALLENGE_HEADERS.some((name) => /challenge|captcha/.test(header?.(name) ?? ''))) {
    return { ...obstacle('challenge'), isJudged: false };
  }
  const code = classify(snapshot, circumstances);
  const page = readTop(snapshot, header)?.page;
  if (code) {
    // A page that its scripts draw has always looked empty, and the user may have said that this is the page.
    const isUsual = previous && classify(previous, { requestedUrl }) === code;
    // To accept a page that has never shown anything would be to watch nothing.
    const isJudged = code !== 'empty-page' || previous !== undefined;
    return isUsual ? undefined : { ...obstacle(code, page?.lines), isJudged };
  }
  const { earlier, now, loss } = lostContent(snapshot, circumstances) ?? {};
  if (!earlier || !now || !loss) return undefined;
  if (nowLeadsHome(snapshot, circumstances)) return obstacle('signed-out', loss.added, LEADS_HOME);
  return isOutage(earlier, now, loss) ? obstacle('error-page', loss.added) : undefined;
}

export function obstacle(code: ObstacleCode, lines: readonly string[] = [], cause: string = MESSAGES[code]): Obstacle {
  const quote = shorten(lines.slice(0, QUOTE_LENGTH).join(' · '), QUOTE_LENGTH);
  return { code, message: quote ? `${cause} It now says: “${quote}”` : cause, isJudged: true };
}

function nowLeadsHome({ url }: Snapshot, { requestedUrl, previous, outline }: Circumstances): boolean {
  return leadsHome(requestedUrl, url) && !leadsHome(requestedUrl, (previous ?? outline)?.url ?? url);
}

/** Both copies and what was lost between them. An ordinary page is spared the comparison. */
export function lostContent(
  snapshot: Snapshot,
  circumstances: Circumstances,
): { earlier: Outline; now: Outline; loss: Loss } | undefined {
  const { previous, outline, header } = circumstances;
  const top = (previous || outline) && readTop(snapshot, header);
  if (!top) return undefined;
  const isHome = nowLeadsHome(snapshot, circumstances);
  // Menus and footers that are not marked as such make a notice look long.
  const isSmaller = previous && snapshot.bytes.length < 0.95 * previous.bytes.length;
  if (!isHome && !isSmaller && (top.page.isLong || lengthOf(top.page.lines) >= 2 * NOTICE)) return undefined;
  const page = top.page.isLong ? surveyTop(top.html, isHome ? COMPARED : undefined) : top.page;
  if (page.isLong && !isHome) return undefined;
  const earlier = previous ? outlineOf(surveyTop(htmlOf(previous), COMPARED), previous.url) : outline;
  const now = outlineOf(page, snapshot.url);
  const loss = earlier && lossBetween(earlier, now);
  return loss && { earlier, now, loss };
}

function classify(snapshot: Snapshot, { header, requestedUrl, previous }: Circumstances): ObstacleCode | undefined {
  if (snapshot.bytes.every((byte) => byte === 32 || (byte >= 9 && byte <= 13))) return 'empty-page';
  const top = readTop(snapshot, header);
  if (!top) return undefined;
  const { html, page, hasChallengeSource } = top;
  const earlier = previous && (() => htmlOf(previous));
  let surveyed: Survey | undefined;
  function before(): Survey | undefined {
    const source = surveyed ? '' : earlier?.();
    if (source) surveyed = surveyTop(source);
    return surveyed;
  }
  const suspect = { page, html, url: snapshot.url, requestedUrl, earlier, before };
  if ((hasChallengeSource && !page.isLong) || (isNotice(page) && showsChallenge(suspect))) return 'challenge';
  if (isLoginWall(suspect)) return 'signed-out';
  if (!isNotice(page)) return undefined;
  if (showsError(suspect)) return 'error-page';
  return page.objects === 0 && PLACEHOLDER.test(page.text) ? 'empty-page' : undefined;
}

function showsChallenge(suspect: Suspect): boolean {
  const { page, html, url, requestedUrl } = suspect;
  const isTiny = page.text.length < CAPTION;
  // A contact form with a captcha has fields too.
  const isLoneCaptcha = page.fields === 0 && CAPTCHA_WIDGET.test(html);
  if (isLoneCaptcha && ((isTiny && page.prose === '') || hasLostContent(suspect))) return true;
  if (!CHALLENGE_ADDRESS.test(requestedUrl) && CHALLENGE_ADDRESS.test(page.refresh?.target ?? url)) return true;
  // Words inside a form are left out, or every contact form with a captcha would count.
  return CHALLENGE_TITLE.test(page.title) || (isTiny ? CHALLENGE_TEXT.test(page.text) : says(page, CHALLENGE_TEXT));
}

function showsError(suspect: Suspect): boolean {
  const labelsOf = (survey?: Survey): string[] => [survey?.title ?? '', survey?.headings[0]?.text ?? ''];
  const has = (survey: Survey | undefined, words: RegExp): boolean =>
    labelsOf(survey).some((label) => words.test(label));
  const { page, before } = suspect;
  if (has(page, ERROR_TITLE) || (isBare(page) && says(page, ERROR_TEXT))) return true;
  // In another language there is only the number to go by, and "Room 404" had one before.
  return has(page, ERROR_STATUS) && !has(before(), /\d/) && hasLostContent(suspect);
}
