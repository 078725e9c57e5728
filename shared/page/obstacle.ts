import { decodePage } from './decode.ts';
import { isHtmlType, type Snapshot } from './snapshot.ts';
import { type Survey, surveyPage } from './survey.ts';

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

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');

const SIGN_IN =
  '(?:sign|log)[ -]?(?:in|on)|anmeld(?:en|ung)|einloggen|connexion|se connecter|identifiez-vous|iniciar sesión|' +
  'accedi|inloggen|aanmelden|iniciar sessão|logga in|zaloguj się|logowanie|вход|войти|ログイン|登录|登入|로그인';
const SIGN_IN_TITLE = anyOf(
  `(?:^|[|:·•»–—-] )(?:please )?(?:${SIGN_IN})(?:$|[.!]| ?[|:·•‹–—-] | (?:to|or|with|required|page)\\b)`,
  `^\\S+(?: \\S+)? (?:${SIGN_IN})$`,
);
const SIGN_IN_DEMAND = anyOf(
  '(?:sign|log)(?:ged|ed)?[ -]?in to (?:continue|proceed|(?:view|see|access|read) (?:this|the|that|your) )',
  '^(?:please (?:sign|log)[ -]?in|(?:login|authentication) required|you (?:must|need to) (?:sign|log)[ -]?in)[.!]?$',
  '(?:your )?session (?:has )?(?:expired|timed out)\\W+(?:please )?(?:sign|log)',
  '^your session has (?:expired|timed out)',
  'you (?:are not|have been) (?:logged|signed) (?:in|out)\\b',
);
const SIGN_IN_ADDRESS = anyOf(
  '^(?:login|signin|sso|auth|idp)\\.',
  '/(?:(?:wp-|user_?|service)?log[-_]?[io]n|sign[-_]?in|sso|saml2?|authorize|authwall|sessions?/new)(?:\\.\\w+)?(?:[/;]|$)',
);

const CHALLENGE_TITLE = anyOf(
  '^(?:just a moment|one moment, please|one more step|attention required|access denied|security check(?:point)?)\\W*(?:\\| cloudflare)?$',
  '^(?:pardon our interruption|robot check|robot or human|are you a (?:robot|human)|(?:human|bot) verification|captcha)\\W*$',
  '^(?:ddos-guard|client challenge|vercel security checkpoint|access to this page has been denied|request rejected)\\W*$',
  '^making sure you.re not a bot',
);
const CHALLENGE_TEXT = anyOf(
  '(?:verify(?:ing)?|confirm|prove|make sure) (?:that )?you(?: are|.re) (?:a human|human|not a (?:ro)?bot)',
  'checking (?:your browser|if the site connection is secure)',
  'enable (?:javascript|js) and (?:cookies to continue|disable any ad blocker)',
  'unusual traffic from your (?:computer|network)',
  'incapsula incident id',
);
/** Only on the challenge itself: the same vendors put other scripts on every page that they guard. */
const CHALLENGE_SOURCE = /_cf_chl_opt|captcha-delivery\.com\/captcha|id=["']?px-captcha|id=["']?anubis_challenge/;

const ERROR_TITLE = anyOf(
  '^(?:(?:http )?error:? )?(?:40[34]|429|50[0234])\\W+(?:forbidden|(?:page )?not found|too many|internal|bad gateway|service|gateway)',
  '^(?:database error|error establishing a database connection)$',
);
const PLACEHOLDER = /^(?:loading\W*|please wait\W*|(?:you need to |please )?enable javascript[^.]*\.?)?$/i;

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
  const hasChallengeSource = CHALLENGE_SOURCE.test(html);
  // Without either sign, only a notice can be an obstacle.
  const page = html && surveyPage(html, hasChallengeSource || /password/i.test(html) ? undefined : NOTICE);
  if (!page) return undefined;
  const labels = [page.title, page.headings[0]?.text ?? ''];
  const isNotice = page.prose.length < NOTICE;
  if (hasChallengeSource || (isNotice && showsChallenge(page))) return 'challenge';
  if (isLoginWall(page, snapshot.url, circumstances)) return 'signed-out';
  if (isNotice && labels.some((label) => ERROR_TITLE.test(label))) return 'error-page';
  return page.objects === 0 && PLACEHOLDER.test(page.text) ? 'empty-page' : undefined;
}

function htmlOf({ bytes, contentType }: Snapshot): string {
  if (contentType && !isHtmlType(contentType)) return '';
  const { text } = decodePage(bytes, contentType);
  return contentType || /^\s*</.test(text) ? text : '';
}

function statementsOf({ prose, headings }: Survey): string[] {
  return [prose, ...headings.map(({ text }) => text)];
}

function showsChallenge(page: Survey): boolean {
  // Words inside a form are left out, or every contact form with a captcha would count.
  const statements = page.text.length < CAPTION ? [page.text] : statementsOf(page);
  return CHALLENGE_TITLE.test(page.title) || statements.some((text) => CHALLENGE_TEXT.test(text));
}

export function isSignInAddress(url: string): boolean {
  const address = URL.parse(url);
  return address !== null && SIGN_IN_ADDRESS.test(address.hostname + address.pathname);
}

function isLoginWall(page: Survey, url: string, { requestedUrl, previous }: Circumstances): boolean {
  // Whoever asks for the login page wants it.
  if (isSignInAddress(requestedUrl) && URL.parse(requestedUrl)?.pathname === URL.parse(url)?.pathname) return false;
  const isNotice = page.prose.length < NOTICE;
  if (isSignInAddress(url) && (isNotice || page.passwords > 0)) return true;
  if (SIGN_IN_TITLE.test(page.title) && (isNotice || page.passwords > 0)) return true;
  const demands = statementsOf(page).some((text) => SIGN_IN_DEMAND.test(text));
  if (demands && page.prose.length < (page.bodyPasswords > 0 ? NOTICE : 2 * CAPTION)) return true;
  return page.passwords > 0 && isAllForm(page, previous);
}

/** Whether a page with a password field is there for that field, or just has a login box. */
function isAllForm(page: Survey, previous: Snapshot | undefined): boolean {
  const before = previous && surveyPage(htmlOf(previous));
  if (before && before.passwords > 0) return false;
  const isNotice = page.prose.length < NOTICE;
  // The field has come, and the content has gone.
  if (before ? (isNotice || page.bodyPasswords > 0) && shareKept(before, page) < 1 / 3 : previous && isNotice)
    return true;
  const formIsLast = page.bodyPasswords === 1 && !page.headingAfterPassword;
  const heading = page.headings.find(({ text, proseBefore }) => proseBefore < CAPTION && SIGN_IN_TITLE.test(text));
  return heading ? heading.isTop || (formIsLast && isNotice) : formIsLast && page.prose.length < CAPTION;
}

function shareKept(before: Survey, after: Survey): number {
  const words = (before.prose || before.text).slice(0, 10 * NOTICE).match(/\p{L}+/gu) ?? [];
  return words.filter((word) => after.text.includes(word)).length / words.length;
}
