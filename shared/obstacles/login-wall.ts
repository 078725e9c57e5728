import {
  CAPTION_LENGTH,
  hasLittleContent,
  hasLostProse,
  hasTextMatching,
  isNotice,
  NOTICE_LENGTH,
  type ObstacleEvidence,
} from './evidence.ts';
import type { PageSummary } from './page-summary.ts';
import {
  NOT_SIGNED_IN,
  PASSWORD_FIELD,
  SAML_REQUEST,
  SIGN_IN_ADDRESS,
  SIGN_IN_DEMAND,
  SIGN_IN_TITLE,
  SIGN_IN_TITLE_START,
} from './patterns.ts';

export function isSignInAddress(url: string, base?: string): boolean {
  const address = URL.parse(url, base);
  return address !== null && SIGN_IN_ADDRESS.test(address.hostname + address.pathname);
}

export function isLoginWall(evidence: ObstacleEvidence): boolean {
  const { page, url, requestedUrl } = evidence;
  if (page.isLong && page.bodyPasswords === 0) return false;
  // The login page is no obstacle when it is the page that was asked for.
  if (isSignInAddress(requestedUrl) && URL.parse(requestedUrl)?.pathname === URL.parse(url)?.pathname) return false;
  const isNamedSignIn = isSignInAddress(url) || SIGN_IN_TITLE_START.test(page.title);
  if (isNamedSignIn && (isNotice(page) || page.passwords > 0)) return true;
  if (page.bodyPasswords + page.userFields > 0 && hasReturnParameter(url, requestedUrl)) return true;
  return !page.isLong && (leadsToSignIn(evidence) || asksToSignIn(evidence) || hasFormInPlaceOfContent(evidence));
}

/** A redirect that names the requested page, as in `?next=/news`. */
function hasReturnParameter(url: string, requestedUrl: string): boolean {
  const [here, wanted] = [URL.parse(url), URL.parse(requestedUrl)];
  if (!here || !wanted || here.pathname === wanted.pathname) return false;
  return [...here.searchParams.values()].some(
    (value) => /^(?:https?:|\/)/.test(value) && URL.parse(value, wanted)?.pathname === wanted.pathname,
  );
}

/** In any language: a bare page that sends the reader on to sign in, or asks for a user's name. */
function leadsToSignIn(evidence: ObstacleEvidence): boolean {
  const { page, html, url } = evidence;
  if (!hasLittleContent(page)) return false;
  if ((page.refresh?.target && isSignInAddress(page.refresh.target, url)) || SAML_REQUEST.test(html)) return true;
  const offersSignIn = ({ userFields, targets }: PageSummary): boolean =>
    userFields > 0 || targets.some((target) => isSignInAddress(target, url));
  const before = offersSignIn(page) && evidence.previousSummary();
  return !!before && !offersSignIn(before) && before.title !== page.title && hasLostProse(evidence);
}

function asksToSignIn(evidence: ObstacleEvidence): boolean {
  const { page, html } = evidence;
  const isLost = (): boolean => hasLostProse(evidence);
  const isForm = page.fields > 0 || PASSWORD_FIELD.test(html) || page.prose === '';
  // "Passkey login" may as well be a headline.
  const hasNewTitle = (): boolean => page.title !== evidence.previousSummary()?.title;
  if (
    SIGN_IN_TITLE.test(page.title) &&
    hasNewTitle() &&
    (page.passwords > 0 || (isNotice(page) && (isForm || isLost())))
  )
    return true;
  const top = page.headings.find(({ level }) => level === 1);
  if (top && SIGN_IN_TITLE_START.test(top.text) && hasLittleContent(page) && (isForm || (isLost() && hasNewTitle())))
    return true;

  // Words that the last good copy had too are part of the page.
  const newlySays = (words: RegExp): boolean =>
    hasTextMatching(page, words) && (isLost() || !hasTextMatching(evidence.previousSummary(), words));
  if (newlySays(SIGN_IN_DEMAND) && (hasLittleContent(page) || (isNotice(page) && (page.bodyPasswords > 0 || isLost()))))
    return true;
  return newlySays(NOT_SIGNED_IN) && isNotice(page) && (isLost() || page.text.length < CAPTION_LENGTH / 2);
}

function hasFormInPlaceOfContent(evidence: ObstacleEvidence): boolean {
  const { page, previousHtml } = evidence;
  if (page.passwords === 0) return false;
  const before = evidence.previousSummary();
  if (!before) return (previousHtml !== undefined && isNotice(page)) || isOnlyLoginForm(page);
  // A page that had a login box is a wall only when the form has moved into the place of the content.
  const hadBox = before.isLong ? PASSWORD_FIELD.test(previousHtml?.() ?? '') : before.passwords > 0;
  if (hadBox) return hasLostProse(evidence) && page.bodyPasswords > before.bodyPasswords && isOnlyLoginForm(page);
  // The last good copy had no password field.
  return (hasLostProse(evidence) && (isNotice(page) || page.bodyPasswords > 0)) || isOnlyLoginForm(page);
}

/** Whether a page with a password field is there for that field, or just has a login box. */
function isOnlyLoginForm(page: PageSummary): boolean {
  const formIsLast = page.bodyPasswords === 1 && !page.headingAfterPassword && page.linkLength < NOTICE_LENGTH;
  const heading = page.headings.find(
    ({ text, proseBefore }) => proseBefore < CAPTION_LENGTH && SIGN_IN_TITLE.test(text),
  );
  if (heading) return heading.level === 1 || (formIsLast && page.prose.length < NOTICE_LENGTH);
  // Digits suggest content, such as opening hours, unless they are a copyright year or a version.
  return (
    formIsLast &&
    page.prose.length < CAPTION_LENGTH &&
    !/\d/.test(page.prose.replace(/(?:©|copyright|\bv(?:ersion)?(?= ?\d)).*/i, ''))
  );
}
