import { withoutLogin } from '../net/address.ts';

const MAY_VARY = /[?;%(@]/;
const SESSION_IN_PATH = /;(?:jsessionid|phpsessid|sid)=[^/?;]*|\/\((?:[SAF]\([\w-]+\))+\)(?=\/)/gi;
const SESSION_OR_TRACKING = new RegExp(
  '^(?:(?:phpsessid|jsessionid|aspsessionid\\w*|sess(?:ion)?[_-]?(?:id|key)|cfid|cftoken|oscsid|zenid)=(?!\\d{1,4}$)' +
    // These short names also stand for a story, a search or a conference session, so the value must look random.
    '|(?:sid|s|sess|session)=(?:[\\da-f]{16,}|(?=[a-z]*\\d[a-z]*\\d)[a-z\\d]{20,})$' +
    '|(?:utm_\\w+|fbclid|gclid|msclkid|mc_[ce]id)=)',
  'i',
);

/** One spelling for all the addresses of a page: no session ids, tracking parameters, login or needless escapes. */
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

/** `/docs/` and `/docs/index.html` are nearly always one page. */
export function twinOf(url: string): string {
  return url.endsWith('/') ? `${url}index.html` : url.replace(/(?<=\/)index\.html?$/, '');
}
