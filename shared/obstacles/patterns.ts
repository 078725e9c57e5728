// Words and markup of login walls, challenges and error pages. They serve where lost-content.ts cannot: on a first
// check, which has no earlier copy, and to tell a login wall or a challenge from an outage.

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');

const SIGN_IN =
  '(?:sign|log)[ -]?(?:in|on)|anmeld(?:en|ung)|einloggen|connexion|se connecter|identifiez-vous|iniciar sesión|' +
  'accedi|inloggen|aanmelden|iniciar sessão|logga in|zaloguj się|logowanie|вход|войти|ログイン|登录|登入|로그인';
const SIGN_IN_PHRASE = `(?:please )?(?:${SIGN_IN})(?:$|[.!]| ?[|:·•‹–—-] | (?:to|or|with|required|page)\\b)`;
export const SIGN_IN_TITLE = anyOf(`(?:^|[|:·•»–—-] )${SIGN_IN_PHRASE}`, `^\\S+(?: \\S+)? (?:${SIGN_IN})$`);
/** A title that begins with the words leaves no doubt. */
export const SIGN_IN_TITLE_START = anyOf(`^${SIGN_IN_PHRASE}`);
export const SIGN_IN_DEMAND = anyOf(
  '(?:sign|log)(?:ged|ed)?[ -]?in to (?:continue|proceed|(?:view|see|access|read) (?:this|the|that|your) (?!price|discount|comments|attachment))',
  '(?:page|content|area) is (?:only )?(?:for|(?:available|restricted) to) (?:members|subscribers|(?:logged.in|registered) users)',
  '^(?:please (?:sign|log)[ -]?in|(?:login|authentication) required|you (?:must|need to) (?:sign|log)[ -]?in)[.!]?$',
  '(?:your )?session (?:has )?(?:expired|timed out)\\W+(?:please )?(?:sign|log)',
  '^your session has (?:expired|timed out)',
  'you have been (?:logged|signed) out\\b',
);
/** Login walls say this, but so do pages that merely greet a guest. */
export const NOT_SIGNED_IN = /you are not (?:logged|signed) in\b/i;
export const SAML_REQUEST = /name=["']?SAMLRequest\b/;
export const PASSWORD_FIELD = /type\s*=\s*["']?password/i;
export const SIGN_IN_ADDRESS = anyOf(
  '^(?:login|signin|sso|auth|idp)\\.',
  '/(?:(?:wp-|user_?|service)?log[-_]?[io]n|sign[-_]?in|sso|saml2?|authorize|authwall|sessions?/new)(?:\\.\\w+)?(?:[/;]|$)',
);

export const CHALLENGE_TITLE = anyOf(
  '^(?:just a moment|one moment, please|one more step|attention required|access denied|security check(?:point)?)\\W*(?:\\| cloudflare)?$',
  '^(?:pardon our interruption|robot check|robot or human|are you a (?:robot|human)|(?:human|bot) verification|captcha)\\W*$',
  '^(?:ddos-guard|client challenge|vercel security checkpoint|access to this page has been denied|request rejected)\\W*$',
  '^making sure you.re not a bot',
  '^(?:checking your browser|sucuri website firewall|radware (?:bot manager|captcha))',
);
export const CHALLENGE_TEXT = anyOf(
  '(?:verify(?:ing)?|confirm|prove|make sure) (?:that )?you(?: are|.re) (?:a human|human|not a (?:ro)?bot)',
  'checking (?:your browser|if the site connection is secure)',
  'enable (?:javascript|js) and (?:cookies to continue|disable any ad blocker)',
  'unusual traffic from your (?:computer|network)',
  'incapsula incident id',
  '^are you a (?:robot|human)\\W*$',
  '^(?:please )?complete the security check to',
);
/** Only on the challenge itself: the same vendors put other scripts on every page that they guard. */
export const CHALLENGE_SOURCE =
  /_cf_chl_opt|captcha-delivery\.com\/captcha|id=["']?px-captcha|id=["']?anubis_challenge|id=["']?cf-error-details[\s\S]{0,2000}you have been blocked|\/errors\/validateCaptcha|window\.gokuProps|id=["']?sec-if-cpt-container|<iframe[^<>]{0,200}_Incapsula_Resource/;
/** Their value names what the firewall did, such as `challenge`. */
export const CHALLENGE_HEADERS = ['cf-mitigated', 'x-amzn-waf-action', 'x-vercel-mitigated', 'sg-captcha'];
export const CHALLENGE_ADDRESS = /\/(?:(?:show|sg)?captcha|sorry\/index|challenge-platform)(?:[/?.]|$)/i;
export const CAPTCHA_WIDGET = /class=["']?(?:g-recaptcha|h-captcha|cf-turnstile)\b/;

export const ERROR_TITLE = anyOf(
  '^(?:(?:http )?error:? )?(?:40[34]|429|50[0234])\\W+(?:forbidden|(?:page )?not found|too many|internal|bad gateway|service|gateway)',
  '^(?:database error|error establishing a database connection)$',
  '^(?:service (?:temporarily )?unavailable|internal server error|bad gateway|gateway time-?out|too many requests)\\W*$',
  '^page not found(?:\\W*$| [|·–—-] )',
);
export const ERROR_TEXT = anyOf(
  '^briefly unavailable for scheduled maintenance',
  '^there has been a critical error on (?:this|your) website',
  '^(?:we.re|we are|(?:this |the )?(?:web)?site is) (?:currently |temporarily )?(?:down for|under(?:going)?) (?:scheduled )?maintenance',
);
/** Only a second sign, where the content has gone: a timetable may well speak of maintenance. */
export const OUTAGE_WORDS =
  /\bmaintenance\b|(?:temporarily|currently) (?:down|offline)|temporarily unavailable|\bback (?:soon|shortly)|try again (?:later|in)/i;
export const PLACEHOLDER = /^(?:loading\W*|please wait\W*|(?:you need to |please )?enable javascript[^.]*\.?)?$/i;
