import {
  CAPTION_LENGTH,
  hasLostContent,
  hasTextMatching,
  isBare,
  isNotice,
  NOTICE_LENGTH,
  type ObstacleEvidence,
} from './evidence.ts';
import type { PageSummary } from './page-summary.ts';
import {
  PASSWORD_FIELD,
  SIGN_IN_ADDRESS,
  SIGN_IN_DEMAND,
  SIGN_IN_HAND_OVER,
  SIGN_IN_HINT,
  SIGN_IN_OPENING,
  SIGN_IN_TITLE,
} from './patterns.ts';

export function isSignInAddress(url: string, base?: string): boolean {
  const address = URL.parse(url, base);
  return address !== null && SIGN_IN_ADDRESS.test(address.hostname + address.pathname);
}

export function isLoginWall(suspect: ObstacleEvidence): boolean {
  const { page, url, requestedUrl } = suspect;
  if (page.isLong && page.bodyPasswords === 0) return false;
  // Whoever asks for the login page wants it.
  if (isSignInAddress(requestedUrl) && URL.parse(requestedUrl)?.pathname === URL.parse(url)?.pathname) return false;
  const isNamed = isSignInAddress(url) || SIGN_IN_OPENING.test(page.title);
  if (isNamed && (isNotice(page) || page.passwords > 0)) return true;
  if (page.bodyPasswords + page.userFields > 0 && leadsBack(url, requestedUrl)) return true;
  return !page.isLong && (leadsToSignIn(suspect) || asksToSignIn(suspect) || hasFormForContent(suspect));
}

/** A redirect that keeps the way back, as in `?next=/news`. */
function leadsBack(url: string, requestedUrl: string): boolean {
  const [here, wanted] = [URL.parse(url), URL.parse(requestedUrl)];
  if (!here || !wanted || here.pathname === wanted.pathname) return false;
  return [...here.searchParams.values()].some(
    (value) => /^(?:https?:|\/)/.test(value) && URL.parse(value, wanted)?.pathname === wanted.pathname,
  );
}

/** In any language: a bare page that sends the reader on to sign in, or asks for a user's name. */
function leadsToSignIn(suspect: ObstacleEvidence): boolean {
  const { page, html, url } = suspect;
  if (!isBare(page)) return false;
  if ((page.refresh?.target && isSignInAddress(page.refresh.target, url)) || SIGN_IN_HAND_OVER.test(html)) return true;
  const offers = ({ userFields, targets }: PageSummary): boolean =>
    userFields > 0 || targets.some((target) => isSignInAddress(target, url));
  const before = offers(page) && suspect.before();
  return !!before && !offers(before) && before.title !== page.title && hasLostContent(suspect);
}

function asksToSignIn(suspect: ObstacleEvidence): boolean {
  const { page, html } = suspect;
  const isLost = (): boolean => hasLostContent(suspect);
  const isForm = page.fields > 0 || PASSWORD_FIELD.test(html) || page.prose === '';
  // "Passkey login" may as well be a headline.
  const hasNewTitle = (): boolean => page.title !== suspect.before()?.title;
  if (
    SIGN_IN_TITLE.test(page.title) &&
    hasNewTitle() &&
    (page.passwords > 0 || (isNotice(page) && (isForm || isLost())))
  )
    return true;
  const top = page.headings.find(({ level }) => level === 1);
  if (top && SIGN_IN_OPENING.test(top.text) && isBare(page) && (isForm || (isLost() && hasNewTitle()))) return true;

  // What the last good copy said as well is part of the page.
  const newlySays = (words: RegExp): boolean =>
    hasTextMatching(page, words) && (isLost() || !hasTextMatching(suspect.before(), words));
  if (newlySays(SIGN_IN_DEMAND) && (isBare(page) || (isNotice(page) && (page.bodyPasswords > 0 || isLost()))))
    return true;
  return newlySays(SIGN_IN_HINT) && isNotice(page) && (isLost() || page.text.length < CAPTION_LENGTH / 2);
}

function hasFormForContent(suspect: ObstacleEvidence): boolean {
  const { page, earlier } = suspect;
  if (page.passwords === 0) return false;
  const before = suspect.before();
  if (!before) return (earlier !== undefined && isNotice(page)) || isAllForm(page);
  // A page that had a login box is a wall only when the form has moved into the place of the content.
  const hadBox = before.isLong ? PASSWORD_FIELD.test(earlier?.() ?? '') : before.passwords > 0;
  if (hadBox) return hasLostContent(suspect) && page.bodyPasswords > before.bodyPasswords && isAllForm(page);
  // The field has come, and the content has gone.
  return (hasLostContent(suspect) && (isNotice(page) || page.bodyPasswords > 0)) || isAllForm(page);
}

/** Whether a page with a password field is there for that field, or just has a login box. */
function isAllForm(page: PageSummary): boolean {
  const formIsLast = page.bodyPasswords === 1 && !page.headingAfterPassword && page.linkLength < NOTICE_LENGTH;
  const heading = page.headings.find(
    ({ text, proseBefore }) => proseBefore < CAPTION_LENGTH && SIGN_IN_TITLE.test(text),
  );
  if (heading) return heading.level === 1 || (formIsLast && page.prose.length < NOTICE_LENGTH);
  // A caption has no figures, but for a year or a version.
  return (
    formIsLast &&
    page.prose.length < CAPTION_LENGTH &&
    !/\d/.test(page.prose.replace(/(?:©|copyright|\bv(?:ersion)?(?= ?\d)).*/i, ''))
  );
}
