// A first guess by name, for what the addresses themselves cannot show: tracking that looks like words, and a token that
// is the only parameter of a lone link. `same-address.ts` judges all else by evidence.
import { looksRandom } from '../../blocks/generated-names.ts';

/** Parameters that never choose the content. Leaving out the secret ones also keeps them out of alerts. */
const ALWAYS_NOISE = new RegExp(
  `^(?:${[
    'utm_\\w+|[gd]clid|gclsrc|[gw]braid|fbclid|msclkid|[yt]t?w?clid|igshi?d|mc_[ce]id|mkt_tok|_ga|_gl|_hs\\w+|__hs\\w+|hsctatracking',
    'pk_\\w+|piwik_\\w+|mtm_\\w+|vero_\\w+|oly_\\w+|s_cid|ref_src|ref_url|ref_|spm|srsltid|gad_\\w+|_kx|ef_id|s_kwcid|li_fat_id|epik|\\w*click_?id|wt[._]mc(?:_id)?|at_(?:medium|campaign)|cmpid|icid|trk|tracking_?id|pf_rd_\\w+|pd_rd_\\w+|_trk\\w+|_pos|_psq|_ss',
    'phpsessid|jsessionid|aspsessionid\\w*|cfid|cftoken|oscsid|zenid|sesskey',
    '(?:\\w*_)?(?:wp)?nonce|_*[cx]srf\\w*|authenticity_token|__requestverificationtoken|form_key|p_auth|chash|__token__',
    'x-(?:amz|goog)-\\w[\\w-]*|awsaccesskeyid|googleaccessid|key-pair-id|hdn(?:ts|ea)',
    '_|cachebust(?:er)?|cache_bust(?:er)?|nocache',
  ].join('|')})$`,
  'i',
);
/** These can select content, as `sid=12` does, so they are noise only with a random-looking value. */
const NOISE_IF_RANDOM =
  /^(?:_?sid|ref_?id|crid|jwt|(?:\w*_)?sess(?:ion)?(?:[_-]?(?:id|key|token))?|(?:\w*_|auth|access)?token|state|si|cb|rnd|rand(?:om)?|auth(?:_key)?|request_?id)$/i;
/** `ref` and `source` can select content, so they are noise only when the value names a page area or a channel. */
const REFERRAL =
  /^(?:ref|referr?er|src|source)=(?:[\w-]*[_-])?(?:home(?:page)?|nav(?:bar)?|menu|header|footer|sidebar|banner|newsletter|e?mail|rss|twitter|facebook)(?:[_-][\w-]*)?$/i;
const SIGNATURE = /^(?:sig|sign|signature|hmac|verify|token)$/i;
const SIGNED_WITH = /^(?:expires?|expiry|exp?|e|policy|s[etpvr]|spr|sk\w{1,3}|ts?|timestamp|validto|validfrom)$/i;
const SESSION = /^(?:sid|\w*sess(?:ion)?_?id)=(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{6,}$|sess(?:ion)?_?id=(?!19|20)\d{8,}$/i;

/** Whether a value looks like a random token. Short values, dates and plain numbers usually identify content. */
function isToken(value: string): boolean {
  if (!/^[\w+/=.:~ -]{8,}$/.test(value) || /^0x[\da-f]+$/i.test(value)) return false;
  if (/^[\d.:/-]+$/.test(value)) return /\d{16}/.test(value);
  return looksRandom(value) || /^[a-f]{16,}$/.test(value);
}

/** The parameters that may select the content, sorted by name. */
export function significantParameters(search: string): [name: string, value: string][] {
  const all = [...new URLSearchParams(search)];
  const expires = all.some(([name]) => /^expires?$/i.test(name));
  const isSignature = (name: string): boolean => SIGNATURE.test(name) || (expires && /^(?:md5|hash)$/i.test(name));
  const isSigned = all.some(([name, value]) =>
    /^(?:sig|hmac)$/i.test(name)
      ? expires || looksRandom(value)
      : /^signature$/i.test(name) || (isSignature(name) && isToken(value)),
  );
  const isNoise = ([name, value]: [string, string]): boolean =>
    ALWAYS_NOISE.test(name) ||
    (value.length < 80 && [REFERRAL, SESSION].some((pair) => pair.test(`${name}=${value}`))) ||
    (NOISE_IF_RANDOM.test(name) && isToken(value)) ||
    (isSigned && (isSignature(name) || SIGNED_WITH.test(name)));
  return all.filter((parameter) => !isNoise(parameter)).sort(([a], [b]) => (a < b ? -1 : Number(a > b)));
}
