import { decodePage } from './decode.ts';
import {
  CAPTCHA_WIDGET,
  CHALLENGE_SOURCE,
  CHALLENGE_TEXT,
  CHALLENGE_TITLE,
  ERROR_TEXT,
  ERROR_TITLE,
  PASSWORD_FIELD,
  PLACEHOLDER,
  SIGN_IN_ADDRESS,
  SIGN_IN_DEMAND,
  SIGN_IN_HAND_OVER,
  SIGN_IN_HINT,
  SIGN_IN_OPENING,
  SIGN_IN_TITLE,
} from './obstacle-signs.ts';
import { isHtmlType, type Snapshot } from './snapshot.ts';
import { type Survey, surveyTop } from './survey.ts';

/** What a server sent in place of the page. */
export interface Obstacle {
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

/** How much prose a page may have and still be no more than a notice, or a bare form. */
const NOTICE = 500;
const CAPTION = 60;

/** Says whether a reply is a login wall, a challenge, an error or an empty page. In doubt, it is none. */
export function findObstacle(snapshot: Snapshot, circumstances: Circumstances): Obstacle | undefined {
  const code = classify(snapshot, circumstances);
  return code && { code, message: MESSAGES[code] };
}

function classify(snapshot: Snapshot, circumstances: Circumstances): Obstacle['code'] | undefined {
  const { header } = circumstances;
  if (header?.('cf-mitigated') === 'challenge' || header?.('x-amzn-waf-action')) return 'challenge';
  if (snapshot.bytes.every((byte) => byte === 32 || (byte >= 9 && byte <= 13))) return 'empty-page';
  const html = htmlOf(snapshot);
  if (!html) return undefined;
  const hasChallengeSource = CHALLENGE_SOURCE.test(html);
  // Without either sign, only a notice can be an obstacle.
  const page = surveyTop(html, hasChallengeSource || PASSWORD_FIELD.test(html) ? undefined : NOTICE);
  const isNotice = !page.isLong && page.prose.length < NOTICE;
  if ((hasChallengeSource && !page.isLong) || (isNotice && showsChallenge(page, html))) return 'challenge';
  if (isLoginWall(page, html, snapshot.url, circumstances)) return 'signed-out';
  if (!isNotice) return undefined;
  const labels = [page.title, page.headings[0]?.text ?? ''];
  if (labels.some((label) => ERROR_TITLE.test(label))) return 'error-page';
  if (isBare(page) && statementsOf(page).some((text) => ERROR_TEXT.test(text))) return 'error-page';
  return page.objects === 0 && PLACEHOLDER.test(page.text) ? 'empty-page' : undefined;
}

function htmlOf({ bytes, contentType }: Snapshot): string {
  if (contentType && !isHtmlType(contentType)) return '';
  const { text } = decodePage(bytes, contentType);
  return contentType || /^\s*</.test(text) ? text : '';
}

function statementsOf({ paragraphs, headings }: Survey): string[] {
  return [...paragraphs, ...headings.map(({ text }) => text)];
}

/** A sentence or two, and no list of links. */
function isBare({ prose, linkLength }: Survey): boolean {
  return prose.length < 2 * CAPTION && linkLength < NOTICE;
}

function showsChallenge(page: Survey, html: string): boolean {
  // Words inside a form are left out, or every contact form with a captcha would count.
  const isTiny = page.text.length < CAPTION;
  if (isTiny && page.fields === 0 && page.prose === '' && CAPTCHA_WIDGET.test(html)) return true;
  const statements = isTiny ? [page.text] : statementsOf(page);
  return CHALLENGE_TITLE.test(page.title) || statements.some((text) => CHALLENGE_TEXT.test(text));
}

export function isSignInAddress(url: string): boolean {
  const address = URL.parse(url);
  return address !== null && SIGN_IN_ADDRESS.test(address.hostname + address.pathname);
}

function isLoginWall(page: Survey, html: string, url: string, { requestedUrl, previous }: Circumstances): boolean {
  if (page.isLong && page.bodyPasswords === 0) return false;
  // Whoever asks for the login page wants it.
  if (isSignInAddress(requestedUrl) && URL.parse(requestedUrl)?.pathname === URL.parse(url)?.pathname) return false;
  const isNotice = !page.isLong && page.prose.length < NOTICE;
  const isNamed = isSignInAddress(url) || SIGN_IN_OPENING.test(page.title);
  if (isNamed && (isNotice || page.passwords > 0)) return true;
  if (page.isLong) return false;
  const onward = page.refresh && URL.parse(page.refresh, url)?.href;
  if (isBare(page) && ((onward && isSignInAddress(onward)) || SIGN_IN_HAND_OVER.test(html))) return true;

  const earlier = previous && htmlOf(previous);
  const before = earlier ? surveyTop(earlier) : undefined;
  const hasLostContent = before !== undefined && (before.isLong ? isNotice : shareKept(before, page) < 1 / 3);
  const isForm = page.fields > 0 || PASSWORD_FIELD.test(html) || page.prose === '';
  // "Passkey login" may as well be a headline.
  const hasNewTitle = page.title !== before?.title;
  if (hasNewTitle && SIGN_IN_TITLE.test(page.title) && (page.passwords > 0 || (isNotice && (isForm || hasLostContent))))
    return true;
  const top = page.headings.find(({ isTop }) => isTop);
  if (top && SIGN_IN_OPENING.test(top.text) && isBare(page) && (isForm || (hasLostContent && hasNewTitle))) return true;

  const says = (survey: Survey | undefined, words: RegExp): boolean =>
    survey !== undefined && statementsOf(survey).some((text) => words.test(text));
  // What the last good copy said as well is part of the page.
  const newlySays = (words: RegExp): boolean => says(page, words) && (hasLostContent || !says(before, words));
  const hasBodyForm = isNotice && page.bodyPasswords > 0;
  if (newlySays(SIGN_IN_DEMAND) && (isBare(page) || hasBodyForm || (isNotice && hasLostContent))) return true;
  if (newlySays(SIGN_IN_HINT) && isNotice && (hasLostContent || page.text.length < CAPTION / 2)) return true;
  if (page.passwords === 0) return false;

  // A page that had a login box is a wall only when the form has moved into the place of the content.
  const hadBox = before !== undefined && (before.isLong ? PASSWORD_FIELD.test(earlier ?? '') : before.passwords > 0);
  if (hadBox) return hasLostContent && page.bodyPasswords > before.bodyPasswords && isAllForm(page);
  // The field has come, and the content has gone.
  if (before ? hasLostContent && (isNotice || page.bodyPasswords > 0) : previous && isNotice) return true;
  return isAllForm(page);
}

/** Whether a page with a password field is there for that field, or just has a login box. */
function isAllForm(page: Survey): boolean {
  const formIsLast = page.bodyPasswords === 1 && !page.headingAfterPassword && page.linkLength < NOTICE;
  const heading = page.headings.find(({ text, proseBefore }) => proseBefore < CAPTION && SIGN_IN_TITLE.test(text));
  if (heading) return heading.isTop || (formIsLast && page.prose.length < NOTICE);
  // A caption has no figures, but for a year or a version.
  return (
    formIsLast &&
    page.prose.length < CAPTION &&
    !/\d/.test(page.prose.replace(/(?:©|copyright|\bv(?:ersion)?(?= ?\d)).*/i, ''))
  );
}

function shareKept(before: Survey, after: Survey): number {
  const words = (before.prose || before.text).slice(0, 10 * NOTICE).match(/\p{L}+/gu) ?? [];
  return words.filter((word) => after.text.includes(word)).length / words.length;
}
