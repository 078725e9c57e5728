import { decodeHTMLStrict } from 'entities/decode';
import { percentDecoded } from '../../net/address.ts';
import { hashOf } from '../../text/hash.ts';
import { tellingParameters } from './parameters.ts';

/** Cloudflare writes a mail address as hex, under a key that is new each time. */
export function unscrambleMail(hex: string): string {
  const [key = 0, ...bytes] = Array.from(hex.matchAll(/../g), ([pair]) => Number.parseInt(pair, 16));
  // What it scrambles is the page's source, which may spell the address in character references.
  return decodeHTMLStrict(new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte ^ key)));
}

/** It leads nowhere, or to a part of a widget whose id is new at each load. */
const GENERATED_ANCHOR =
  /^#(?:$|[^/=]*(?:\d[a-f]+\d|[-_:](?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{3,}(?<![-_:](?:[a-z]+\d\d?|[a-z]\d{4,}))$)|[^/=]*(?:tabs?|collapse|modal|panel|accordion|carousel|menu|dropdown|popup|toggle)[\w-]{0,20}\d\d)/i;
/** Numbered hosts that serve the same files. */
const SHARD = /(?<=^https?:\/\/(?:img|images?|static|cdn|assets|i))-?\d\d?(?=\.)/;
/** A stand-in for pages whose own address is unknown. */
const NOWHERE = 'http://page.invalid/';

/** Where a link or image really points: absolute, in one spelling, and without noise. Empty when it goes nowhere. */
export function meaningOfAddress(address: string, base: string, isImage = false): string {
  const text = address.trim();
  if (text.startsWith('#')) return GENERATED_ANCHOR.test(text) ? '' : fragmentOf(text);
  if (/^data:/i.test(text)) return `embedded file ${hashOf(text).toString(16)}`;
  const url = URL.parse(text, base || NOWHERE);
  if (!url) return text;
  if (url.protocol === 'blob:') return '';
  if (url.protocol === 'javascript:') {
    const opened = /['"]([^'"\s]*(?:\/|\.(?:pdf|html?|php|aspx?|jpe?g|png)\b)[^'"\s]*)['"]/.exec(
      text.slice(0, 500),
    )?.[1];
    return opened ? meaningOfAddress(opened, base) : '';
  }
  // Some sites scramble a mail address into character references, and then escape those once more.
  if (url.protocol === 'mailto:') return decodeHTMLStrict(percentDecoded(url.href));
  if (url.pathname.endsWith('/cdn-cgi/l/email-protection'))
    return url.hash && `mailto:${unscrambleMail(url.hash.slice(1))}`;
  if (url.username || url.password) Object.assign(url, { username: '', password: '' });
  const [place = ''] = url.href.split(/[?#]/, 1);
  const path = place.replace(
    /;(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|\/s--[\w-]{8}--|\/form_key\/\w+|\/ref=[\w-]+$|\/\((?:[a-z]\(\w+\))+\)/gi,
    '',
  );
  const meaning =
    percentDecoded(path, decodeURI).replace(SHARD, '') + query(url.search, isImage) + fragmentOf(url.hash);
  return meaning.startsWith(NOWHERE) ? meaning.slice(NOWHERE.length - 1) : meaning;
}

/** Scripts keep routes and parameters there. */
function fragmentOf(hash: string): string {
  if (hash === '' || /^#(?:xtor=|:~:)/.test(hash)) return '';
  const start = /^#[\w-]+=/.test(hash) ? 1 : hash.indexOf('?');
  if (start < 0) return percentDecoded(hash, decodeURI);
  return (percentDecoded(hash.slice(0, start), decodeURI) + query(hash.slice(start))).replace(/^#$/, '');
}

function query(search: string, isImage = false): string {
  if (search === '') return '';
  const spelled = tellingParameters(search, isImage).map(([name, value]) => {
    const isAddress = value.length < 2000 && /^(?:https?:\/)?\/.*\?/.test(value);
    return `${name}=${isAddress ? meaningOfAddress(value, '') : value}`;
  });
  return spelled.length > 0 ? `?${spelled.join('&')}` : '';
}
