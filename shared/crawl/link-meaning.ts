import { type Anchor, anchorsOf, type Link, type PageLinks } from '../page/links.ts';
import { pathOf } from './scope.ts';

const LOG_OUT =
  /\b(?:log|sign)[-_ ]?(?:me[-_ ])?(?:out|off)(?![a-z])|abmelden|ausloggen|d[eé]connexion|d[eé]connecter|cerrar[-_ ]sesi|uitloggen|выйти|ログアウト|退出登录/i;
const LOG_IN =
  /^(?:log|sign)[-_ ]?(?:in|on)\b|^(?:anmelden|connexion|se connecter|iniciar sesión|inloggen|войти|ログイン|登录)$/i;

const VERBS =
  'delete|del|remove|destroy|trash|purge|clear|reset|revoke|cancel|close|(?:un)?subscribe|(?:un)?follow|(?:un)?watch|' +
  '(?:un)?like|(?:up|down)?vote|(?:un)?ban|(?:un)?block|(?:un)?lock|approve|reject|accept|decline|confirm|(?:de)?activate|' +
  'disable|enable|toggle|leave|join|buy|checkout|add[-_ ]?to[-_ ]?\\w+|mark[-_ ]?(?:all[-_ ]?)?(?:as[-_ ]?)?(?:un)?read';
/** A whole part of the path, or a parameter's name or value, so that an article called `how-to-delete-files` passes. */
const ACTION_IN_ADDRESS = new RegExp(
  `[/?&=;](?:${VERBS}|(?:delete|remove|cancel)[-_]?[a-z]+)(?:\\.(?:php|aspx?|jsp|do|cgi))?(?=$|[/?&=;])|` +
    '[?&](?:action|do|op|cmd|task)=(?!(?:view|show|display|read|list|history|download|print)\\w*(?:&|$))',
  'i',
);
const ACTION_LABEL = new RegExp(`^(?:${VERBS})(?: \\S+){0,2}$`, 'i');
const TOKEN = /[?&;][\w-]*(?:token|nonce|csrf|xsrf|sesskey|formhash|form_key|auth|secret|\bhash)[\w-]*=[^&]/i;
const SCRIPTED = /\s(?:data-(?:turbo-)?(?:method|confirm)|hx-(?:post|put|patch|delete))\b|\bconfirm\(/i;
const NOFOLLOW = /\srel\s*=[^=>]*\bnofollow\b/i;

const ASSET_NAME = /\/[^/]*\.(?:png|gif|svg|jpe?g|webp|css|js)(?:\?.*)?$/i;

const wordsOf = (url: string): string => pathOf(url).replaceAll('_', '-');
const saysLogOut = (label: string): boolean => label.length < 40 && LOG_OUT.test(label);

/** Requesting it with the user's cookies might change something. */
export function addressActs(url: string, needed: boolean): boolean {
  if (LOG_OUT.test(wordsOf(url).replace(ASSET_NAME, ''))) return true;
  return !needed && (ACTION_IN_ADDRESS.test(wordsOf(url)) || TOKEN.test(url));
}

/** Why a crawl that acts as the user must not follow a link, going by how the page shows it. */
export function cautionAbout(page: PageLinks, link: Link): 'action' | 'nofollow' | undefined {
  if (link.needed) return undefined;
  const anchors = anchorsOf(page, link);
  if (anchors.some(acts)) return 'action';
  return page.nofollow || anchors.some(({ tag }) => NOFOLLOW.test(tag)) ? 'nofollow' : undefined;
}

function acts({ url, tag, label }: Anchor): boolean {
  // A manual's page on DELETE is a plain file.
  const saysAct = ACTION_LABEL.test(label) && !/^[^?]*\.html?$/i.test(url);
  return saysAct || saysLogOut(label) || SCRIPTED.test(tag);
}

/** Whether a page offers to log out or to log in, which tells whom it was made for. */
export function audienceOf(page: PageLinks): 'member' | 'guest' | undefined {
  const anchors = page.links.flatMap((link) => (link.needed ? [] : anchorsOf(page, link)));
  if (anchors.some(({ url, label }) => LOG_OUT.test(wordsOf(url)) || saysLogOut(label))) return 'member';
  return anchors.some(({ label }) => LOG_IN.test(label)) ? 'guest' : undefined;
}

const NEXT_WORDS =
  /^(?:next(?: (?:page|part|chapter))?|older(?: \w+)?|weiter|nächste(?: seite)?|(?:page )?suivante?|siguiente|successiva|próxima|volgende|далее|次へ|次のページ|下一页|다음)[\s>›»→]*$/i;
/** From the surest sign to the weakest. */
const NEXT_SIGNS: readonly ((anchor: Anchor) => boolean)[] = [
  ({ tag }) => /\srel\s*=[^=>]*\bnext\b/i.test(tag),
  ({ label }) => NEXT_WORDS.test(label),
  ({ tag }) => /\s(?:class|id|title|aria-label)\s*=[^=>]*(?<![a-z])next(?![a-z])/i.test(tag),
  ({ label }) => /^[>›→]$/.test(label),
  ({ label }) => /^(?:»|>>)$/.test(label),
];

/** The address of the next page of a thread or an article. */
export function nextPageOf(page: PageLinks, url: string): string | undefined {
  const anchors = page.links
    .filter((link) => link.kind === 'page' && link.url !== url)
    .flatMap((link) => anchorsOf(page, link));
  const number = Number(/(?:[?&](?:page|p|pg)=|\/page[/-]?)(\d+)/i.exec(url)?.[1] ?? 1);
  const numbered = ({ label }: Anchor): boolean => label === String(number + 1);
  return [...NEXT_SIGNS, numbered].map((sign) => anchors.find(sign)).find(Boolean)?.url;
}
