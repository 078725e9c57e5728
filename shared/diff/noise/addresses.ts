import { decodeHTMLStrict } from 'entities/decode';
import { hashOf } from '../../hash.ts';
import { percentDecoded } from '../../net/address.ts';
import { significantParameters } from './parameters.ts';

/** Decodes a mail address that Cloudflare obfuscated. Its hex form changes with every reply. */
export function decodeCloudflareMail(hex: string): string {
  const [key = 0, ...bytes] = Array.from(hex.matchAll(/../g), ([pair]) => Number.parseInt(pair, 16));
  // Cloudflare encodes the address as the source spells it, which may include character references.
  return decodeHTMLStrict(new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte ^ key)));
}

/** An empty fragment, or one that names a tab or menu whose id is generated on each load. */
const GENERATED_ANCHOR =
  /^#(?:$|[^/=]*(?:\d[a-f]+\d|[-_:](?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{3,}(?<![-_:](?:[a-z]+\d\d?|[a-z]\d{4,}))$)|[^/=]*(?:tabs?|collapse|modal|panel|accordion|carousel|menu|dropdown|popup|toggle)[\w-]{0,20}\d\d)/i;
/** The base for pages whose own address is unknown. */
const UNKNOWN_BASE = 'http://page.invalid/';

/** The absolute, normalised address of a link or image, without noise. Empty when it leads nowhere. */
export function normalizeAddress(address: string, base: string): string {
  const text = address.trim();
  if (text.startsWith('#')) return GENERATED_ANCHOR.test(text) ? '' : fragmentOf(text);
  if (/^data:/i.test(text)) return `embedded file ${hashOf(text).toString(16)}`;
  const url = URL.parse(text, base || UNKNOWN_BASE);
  if (!url) return text;
  if (url.protocol === 'blob:') return '';
  if (url.protocol === 'javascript:') {
    const opened = /['"]([^'"\s]*(?:\/|\.(?:pdf|html?|php|aspx?|jpe?g|png)\b)[^'"\s]*)['"]/.exec(
      text.slice(0, 500),
    )?.[1];
    return opened ? normalizeAddress(opened, base) : '';
  }
  // Some sites scramble a mail address into character references, and then escape those once more.
  if (url.protocol === 'mailto:') return decodeHTMLStrict(percentDecoded(url.href));
  if (url.pathname.endsWith('/cdn-cgi/l/email-protection'))
    return url.hash && `mailto:${decodeCloudflareMail(url.hash.slice(1))}`;
  if (url.username || url.password) Object.assign(url, { username: '', password: '' });
  const [withoutQuery = ''] = url.href.split(/[?#]/, 1);
  const path = withoutQuery.replace(
    /;(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|\/form_key\/\w+|\/ref=[\w-]+$|\/\((?:[a-z]\(\w+\))+\)/gi,
    '',
  );
  const normalized = percentDecoded(path, decodeURI) + query(url.search) + fragmentOf(url.hash);
  return normalized.startsWith(UNKNOWN_BASE) ? normalized.slice(UNKNOWN_BASE.length - 1) : normalized;
}

/** Normalises a fragment. Scripts keep routes and parameters in fragments, so these are filtered like a query. */
function fragmentOf(hash: string): string {
  if (hash === '' || /^#(?:xtor=|:~:)/.test(hash)) return '';
  const start = /^#[\w-]+=/.test(hash) ? 1 : hash.indexOf('?');
  if (start < 0) return percentDecoded(hash, decodeURI);
  return (percentDecoded(hash.slice(0, start), decodeURI) + query(hash.slice(start))).replace(/^#$/, '');
}

function query(search: string): string {
  if (search === '') return '';
  const spelled = significantParameters(search).map(([name, value]) => {
    const isAddress = value.length < 2000 && /^(?:https?:\/)?\/.*\?/.test(value);
    // What stays escaped lets the parameters of a wrapped address be told from those around it.
    const escaped = (isAddress ? normalizeAddress(value, '') : value).replace(/[&#]|%(?=2[356])/g, encodeURIComponent);
    return `${name}=${escaped}`;
  });
  return spelled.length > 0 ? `?${spelled.join('&')}` : '';
}
