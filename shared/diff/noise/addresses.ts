import { decodeHTMLStrict } from 'entities/decode';
import { percentDecoded } from '../../net/address.ts';
import { looksRandom } from '../../page/generated-names.ts';
import { hashOf } from '../../text/hash.ts';

/** Parameters that never choose the content. */
const ALWAYS_NOISE = new RegExp(
  `^(?:${[
    'utm_\\w+|[gd]clid|gclsrc|[gw]braid|fbclid|msclkid|[yt]t?w?clid|igshi?d|mc_[ce]id|mkt_tok|_ga|_gl|_hs\\w+|__hs\\w+|hsctatracking',
    'pk_\\w+|mtm_\\w+|vero_\\w+|oly_\\w+|s_cid|ref_src|ref_url|ref_|spm|srsltid|gad_source|trk|tracking_?id|click_?id|pf_rd_\\w+|pd_rd_\\w+|_trk\\w+|_pos|_psq|_ss',
    'phpsessid|jsessionid|aspsessionid\\w*|cfid|cftoken|oscsid|zenid|sesskey',
    '_*(?:wp)?_?nonce|_*[cx]srf\\w*|authenticity_token|__requestverificationtoken|form_key|p_auth',
    'x-(?:amz|goog)-\\w[\\w-]*|awsaccesskeyid|googleaccessid|key-pair-id|hdn(?:ts|ea)|_nc_\\w+',
    '_|cachebust(?:er)?|cache_bust(?:er)?|nocache|correlator',
  ].join('|')})$`,
  'i',
);
/** These may choose content, as `sid=12` or `session=morning` do, so the value must look made up too. */
const NOISE_IF_RANDOM =
  /^(?:s|_?sid|ref_?id|crid|jwt|sess(?:ion)?(?:[_-]?(?:id|key|token))?|(?:\w*_|auth|access)?token|state|request_?id|si|cb|rnd|rand(?:om)?|auth(?:_key)?)$/i;
const SIGNATURE = /^(?:sig|sign|signature|hmac|verify|token|oh|hm)$/i;
const SIGNED_WITH =
  /^(?:expires?|expiry|exp?|e|is|policy|s[etpvr]|spr|sk\w{1,3}|oe|ts|timestamp|validto|validfrom|jwt)$/i;
const CLOCK = /^(?:_?t|_?ts|timestamp|qid|cb|rnd|rand(?:om)?)$/i;

/** Short values, dates and plain numbers are ids of content. */
function isToken(value: string): boolean {
  if (!/^[\w+/=.:~ -]{8,}$/.test(value) || /^0x[\da-f]+$/i.test(value)) return false;
  if (/^[\d.:/-]+$/.test(value)) return /\d{16}/.test(value);
  return looksRandom(value);
}

/** Cloudflare writes a mail address as hex, under a key that is new each time. */
export function unscrambleMail(hex: string): string {
  const [key = 0, ...bytes] = Array.from(hex.matchAll(/../g), ([pair]) => Number.parseInt(pair, 16));
  // What it scrambles is the page's source, which may spell the address in character references.
  return decodeHTMLStrict(new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte ^ key)));
}

/** A stand-in for pages whose own address is unknown. */
const NOWHERE = 'http://page.invalid/';

/** Where a link or image really points: absolute, in one spelling, and without noise. Empty when it goes nowhere. */
export function meaningOfAddress(address: string, base: string): string {
  const text = address.trim();
  if (text.startsWith('#')) return isGeneratedId(text.slice(1)) ? '' : text;
  if (/^data:/i.test(text)) return `embedded file ${hashOf(text).toString(16)}`;
  const url = URL.parse(text, base || NOWHERE);
  if (!url) return text;
  if (url.protocol === 'javascript:' || url.protocol === 'blob:') return '';
  // Some sites scramble a mail address into character references, and then escape those once more.
  if (url.protocol === 'mailto:') return decodeHTMLStrict(percentDecoded(url.href));
  if (url.pathname.endsWith('/cdn-cgi/l/email-protection'))
    return url.hash && `mailto:${unscrambleMail(url.hash.slice(1))}`;
  if (url.username || url.password) Object.assign(url, { username: '', password: '' });
  const [place = ''] = url.href.split(/[?#]/, 1);
  const path = place.replace(
    /;(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|\/form_key\/\w+|\/ref=[\w-]+$|\/\((?:[a-z]\(\w+\))+\)/gi,
    '',
  );
  const fragment = /^#(?:xtor=|utm_|:~:)/.test(url.hash) ? '' : url.hash;
  const meaning =
    percentDecoded(path, decodeURI) + (url.search && query(url.searchParams)) + percentDecoded(fragment, decodeURI);
  return meaning.startsWith(NOWHERE) ? meaning.slice(NOWHERE.length - 1) : meaning;
}

function isGeneratedId(id: string): boolean {
  return (
    id === '' ||
    (!id.includes('/') && id.split(/[-_:.]/).some((word) => /\d[a-z]|[a-z]\d+[a-z]|[a-z]\d\d|\d{5}/i.test(word)))
  );
}

function query(parameters: URLSearchParams): string {
  const all = [...parameters];
  const expires = all.some(([name]) => /^expires?$/i.test(name));
  const isSignature = (name: string): boolean => SIGNATURE.test(name) || (expires && /^(?:md5|hash)$/i.test(name));
  const isSigned = all.some(([name, value]) => /^signature$/i.test(name) || (isSignature(name) && isToken(value)));
  const kept = all.filter(
    ([name, value]) =>
      !(
        ALWAYS_NOISE.test(name) ||
        (NOISE_IF_RANDOM.test(name) && isToken(value) && (name !== 's' || /^[\da-f]{32,}$/i.test(value))) ||
        (isSigned && (isSignature(name) || SIGNED_WITH.test(name))) ||
        (CLOCK.test(name) && /^(?:1\d{9}(?:\d{3})?|0\.\d{6,})$/.test(value))
      ),
  );
  const spelled = kept
    .sort(([a], [b]) => (a < b ? -1 : Number(a > b)))
    .map(
      ([name, value]) =>
        `${name}=${/^(?:https?:\/)?\/.{0,2000}\?/.test(value) && value.length < 2000 ? meaningOfAddress(value, '') : value}`,
    );
  return spelled.length > 0 ? `?${spelled.join('&')}` : '';
}
