import { looksRandom } from '../../blocks/generated-names.ts';

/** Parameters that never choose the content. */
const ALWAYS_NOISE = new RegExp(
  `^(?:${[
    'utm_\\w+|[gd]clid|gclsrc|[gw]braid|fbclid|msclkid|[yt]t?w?clid|igshi?d|mc_[ce]id|mkt_tok|_ga|_gl|_hs\\w+|__hs\\w+|hsctatracking',
    'pk_\\w+|piwik_\\w+|mtm_\\w+|vero_\\w+|oly_\\w+|s_cid|ref_src|ref_url|ref_|spm|srsltid|gad_\\w+|_kx|ef_id|s_kwcid|li_fat_id|epik|\\w*click_?id|wt[._]mc(?:_id)?|at_(?:medium|campaign)|cmpid|icid|trk|tracking_?id|pf_rd_\\w+|pd_rd_\\w+|_trk\\w+|_pos|_psq|_ss',
    'phpsessid|jsessionid|aspsessionid\\w*|cfid|cftoken|oscsid|zenid|sesskey',
    '(?:\\w*_)?(?:wp)?nonce|_*[cx]srf\\w*|authenticity_token|__requestverificationtoken|form_key|p_auth|chash|itok|__token__|code_challenge',
    'x-(?:amz|goog)-\\w[\\w-]*|awsaccesskeyid|googleaccessid|key-pair-id|hdn(?:ts|ea)|_nc_\\w+',
    '_|cachebust(?:er)?|cache_bust(?:er)?|nocache|correlator',
  ].join('|')})$`,
  'i',
);
/** These can select content, as `sid=12` does, so they are noise only with a random-looking value. */
const NOISE_IF_RANDOM =
  /^(?:s|_?sid|ref_?id|crid|jwt|(?:\w*_)?sess(?:ion)?(?:[_-]?(?:id|key|token))?|(?:\w*_|auth|access)?token|state|request_?id|si|cb|rnd|rand(?:om)?|auth(?:_key)?)$/i;
/** `ref` and `source` can select content, so they are noise only when the value names a page area or a channel. */
const REFERRAL =
  /^(?:ref|referr?er|src|source)=(?:[\w-]*[_-])?(?:home(?:page)?|nav(?:bar)?|menu|header|footer|sidebar|banner|newsletter|e?mail|rss|twitter|facebook)(?:[_-][\w-]*)?$/i;
const SIGNATURE = /^(?:sig|sign|signature|hmac|verify|token|oh|hm)$/i;
const SIGNED_WITH =
  /^(?:expires?|expiry|exp?|e|is|policy|s[etpvr]|spr|sk\w{1,3}|oe|ts?|timestamp|validto|validfrom|jwt)$/i;
const SESSION = /^(?:sid|\w*sess(?:ion)?_?id)=(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{6,}$|sess(?:ion)?_?id=(?!19|20)\d{8,}$/i;
const CACHE_BUSTER = /^(?:_ts?|qid|cb|rnd|rand(?:om)?|ts?(?==\w{13}))=(?:1\d{9}(?:\d{3})?|0\.\d{6,})$/i;
/** A timestamp. It is noise only in an image's address, because in a link it may select an archived version. */
const CLOCK = /^(?:ts?|timestamp)=1\d{9}(?:\d{3})?$/i;

/** Whether a value looks like a random token. Short values, dates and plain numbers usually identify content. */
function isToken(value: string): boolean {
  if (!/^[\w+/=.:~ -]{8,}$/.test(value) || /^0x[\da-f]+$/i.test(value)) return false;
  if (/^[\d.:/-]+$/.test(value)) return /\d{16}/.test(value);
  return looksRandom(value) || /^[a-f]{16,}$/.test(value);
}

/** The parameters that may select the content, sorted by name. */
export function significantParameters(search: string, isImage: boolean): [name: string, value: string][] {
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
    (value.length < 80 && [REFERRAL, SESSION, CACHE_BUSTER].some((pair) => pair.test(`${name}=${value}`))) ||
    (NOISE_IF_RANDOM.test(name) && isToken(value) && (name !== 's' || /^[\da-f]{32,}$/i.test(value))) ||
    (isSigned && (isSignature(name) || SIGNED_WITH.test(name))) ||
    (isImage && CLOCK.test(`${name}=${value}`));
  return all.filter((parameter) => !isNoise(parameter)).sort(([a], [b]) => (a < b ? -1 : Number(a > b)));
}
