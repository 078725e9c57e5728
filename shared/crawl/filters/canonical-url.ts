import { withoutLogin } from '../../net/address.ts';

const MAY_VARY = /[?;%(@]/;
const SESSION_IN_PATH = /;(?:jsessionid|phpsessid|sid)=[^/?;]*|\/\((?:[SAF]\([\w-]+\))+\)(?=\/)/gi;
/** Names that a web platform or an advertiser has fixed, so that they mean the same on every site. */
const SESSION_OR_TRACKING =
  /^(?:(?:phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken|oscsid|zenid)=(?!\d{1,4}$)|(?:utm_\w+|fbclid|gclid|msclkid|mc_[ce]id)=)/i;
/** These also stand for a story, a picture or a talk at a conference, so they are only a first guess. */
const POSSIBLE_SESSION =
  /^(?:sess(?:ion)?[_-]?(?:id|key)=(?!\d{1,4}$)|(?:sid|s|sess|session)=(?:[\da-f]{16,}|(?=[a-z]*\d[a-z]*\d)[a-z\d]{20,})$)/i;

/** One spelling for all the addresses of a page: no sure session ids, tracking parameters, login or needless escapes. */
export function canonicalUrl(url: string): string {
  if (!MAY_VARY.test(url)) return url;
  const [, path = '', query = ''] = /^([^?]*)\??(.*)$/s.exec(withoutLogin(url)) ?? [];
  const plainPath = path.replace(SESSION_IN_PATH, '').replace(/%[\da-f]{2}/gi, (escaped) => {
    const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
    return /[\w~-]/.test(character) ? character : escaped.toUpperCase();
  });
  const kept = query
    .split('&')
    .filter((pair) => !SESSION_OR_TRACKING.test(pair))
    .join('&');
  const canonical = kept ? `${plainPath}?${kept}` : plainPath;
  return canonical === url ? url : canonical;
}

/** Splits a canonical address into the parameters that may hold a session, and the rest. */
export function withoutPossibleSession(url: string): { bare: string; pair: string } {
  const at = url.indexOf('?');
  if (at < 0) return { bare: url, pair: '' };
  const pairs = url.slice(at + 1).split('&');
  const pair = pairs.filter((each) => POSSIBLE_SESSION.test(each)).join('&');
  if (!pair) return { bare: url, pair };
  const query = pairs.filter((each) => !POSSIBLE_SESSION.test(each)).join('&');
  return { bare: url.slice(0, at) + (query && `?${query}`), pair };
}

/** `/docs/` and `/docs/index.html` are nearly always one page. */
export function indexAliasOf(url: string): string {
  return url.endsWith('/') ? `${url}index.html` : url.replace(/(?<=\/)index\.html?$/, '');
}
