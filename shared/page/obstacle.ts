import { decodePage } from './decode.ts';
import { isLoginWall } from './login-wall.ts';
import {
  CAPTCHA_WIDGET,
  CHALLENGE_ADDRESS,
  CHALLENGE_HEADERS,
  CHALLENGE_SOURCE,
  CHALLENGE_TEXT,
  CHALLENGE_TITLE,
  ERROR_STATUS,
  ERROR_TEXT,
  ERROR_TITLE,
  PASSWORD_FIELD,
  PLACEHOLDER,
} from './obstacle-signs.ts';
import { isHtmlType, type Snapshot } from './snapshot.ts';
import { refreshTarget, type Survey, surveyTop } from './survey.ts';
import { CAPTION, hasLostContent, isBare, isNotice, NOTICE, type Suspect, says } from './suspect.ts';

/** What a server sent in place of the page. */
interface Obstacle {
  readonly code: 'signed-out' | 'challenge' | 'empty-page' | 'error-page';
  readonly message: string;
}

export interface Circumstances {
  /** The address that was asked for, before redirects. */
  readonly requestedUrl: string;
  readonly header?: (lowerCaseName: string) => string | undefined;
  /** The last good copy, which settles doubtful cases. */
  readonly previous?: Snapshot;
}

const MESSAGES: Readonly<Record<Obstacle['code'], string>> = {
  'signed-out': 'The site asks you to sign in.',
  challenge: 'The site shows a check for robots in place of the page.',
  'empty-page': 'The page is empty. It may be down, or drawn by JavaScript.',
  'error-page': 'The site shows an error in place of the page.',
};

/** Says whether a reply is a login wall, a challenge, an error or an empty page. In doubt, it is none. */
export function findObstacle(snapshot: Snapshot, circumstances: Circumstances): Obstacle | undefined {
  const code = classify(snapshot, circumstances);
  return code && { code, message: MESSAGES[code] };
}

function classify(snapshot: Snapshot, { header, requestedUrl, previous }: Circumstances): Obstacle['code'] | undefined {
  if (CHALLENGE_HEADERS.some((name) => /challenge|captcha/.test(header?.(name) ?? ''))) return 'challenge';
  if (snapshot.bytes.every((byte) => byte === 32 || (byte >= 9 && byte <= 13))) return 'empty-page';
  const html = htmlOf(snapshot);
  if (!html) return undefined;
  const hasChallengeSource = CHALLENGE_SOURCE.test(html);
  // Without either sign, only a notice can be an obstacle.
  const page = surveyTop(html, hasChallengeSource || PASSWORD_FIELD.test(html) ? undefined : NOTICE);
  page.refresh ??= refreshTarget(header?.('refresh'));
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

function htmlOf({ bytes, contentType }: Snapshot): string {
  if (contentType && !isHtmlType(contentType)) return '';
  const { text } = decodePage(bytes, contentType);
  return contentType || /^\s*</.test(text) ? text : '';
}

function showsChallenge(suspect: Suspect): boolean {
  const { page, html, url, requestedUrl } = suspect;
  const isTiny = page.text.length < CAPTION;
  // A contact form with a captcha has fields too.
  const isLoneCaptcha = page.fields === 0 && CAPTCHA_WIDGET.test(html);
  if (isLoneCaptcha && ((isTiny && page.prose === '') || hasLostContent(suspect))) return true;
  if (!CHALLENGE_ADDRESS.test(requestedUrl) && CHALLENGE_ADDRESS.test(page.refresh ?? url)) return true;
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
