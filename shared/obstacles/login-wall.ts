import {
  PASSWORD_FIELD,
  SIGN_IN_ADDRESS,
  SIGN_IN_DEMAND,
  SIGN_IN_HAND_OVER,
  SIGN_IN_HINT,
  SIGN_IN_OPENING,
  SIGN_IN_TITLE,
} from './obstacle-signs.ts';
import type { Survey } from './survey.ts';
import { CAPTION, hasLostContent, isBare, isNotice, NOTICE, type Suspect, says } from './suspect.ts';

export function isSignInAddress(url: string, base?: string): boolean {
  const address = URL.parse(url, base);
  return address !== null && SIGN_IN_ADDRESS.test(address.hostname + address.pathname);
}

export function isLoginWall(suspect: Suspect): boolean {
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
function leadsToSignIn(suspect: Suspect): boolean {
  const { page, html, url } = suspect;
  if (!isBare(page)) return false;
  if ((page.refresh?.target && isSignInAddress(page.refresh.target, url)) || SIGN_IN_HAND_OVER.test(html)) return true;
  const offers = ({ userFields, targets }: Survey): boolean =>
    userFields > 0 || targets.some((target) => isSignInAddress(target, url));
  const before = offers(page) && suspect.before();
  return !!before && !offers(before) && before.title !== page.title && hasLostContent(suspect);
}

function asksToSignIn(suspect: Suspect): boolean {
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
  const newlySays = (words: RegExp): boolean => says(page, words) && (isLost() || !says(suspect.before(), words));
  if (newlySays(SIGN_IN_DEMAND) && (isBare(page) || (isNotice(page) && (page.bodyPasswords > 0 || isLost()))))
    return true;
  return newlySays(SIGN_IN_HINT) && isNotice(page) && (isLost() || page.text.length < CAPTION / 2);
}

function hasFormForContent(suspect: Suspect): boolean {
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
function isAllForm(page: Survey): boolean {
  const formIsLast = page.bodyPasswords === 1 && !page.headingAfterPassword && page.linkLength < NOTICE;
  const heading = page.headings.find(({ text, proseBefore }) => proseBefore < CAPTION && SIGN_IN_TITLE.test(text));
  if (heading) return heading.level === 1 || (formIsLast && page.prose.length < NOTICE);
  // A caption has no figures, but for a year or a version.
  return (
    formIsLast &&
    page.prose.length < CAPTION &&
    !/\d/.test(page.prose.replace(/(?:©|copyright|\bv(?:ersion)?(?= ?\d)).*/i, ''))
  );
}
