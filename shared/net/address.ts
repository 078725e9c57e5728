import { Trouble } from '../trouble.ts';
import { tryOrUndefined } from '../try-or-undefined.ts';

export function isWebUrl(url: string): boolean {
  return /^https?:\/\//i.test(url);
}

/** An address as a user types it: `example.org/news` means HTTPS, and a loopback address HTTP. */
export function parseWebUrl(typed: string): URL {
  const text = typed.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i.test(text);
  const scheme = /^(localhost|127\.[\d.]+|\[::1\])(?:[:/]|$)/i.test(text) ? 'http' : 'https';
  const address = hasScheme ? text : `${scheme}://${text}`;
  const url = hasUnescapedPassword(address) ? null : URL.parse(address);
  // Chromium escapes a space in a host name, where the standard refuses it.
  if (url && isWebUrl(url.href) && !url.hostname.includes('%')) return url;
  const shown = withoutTypedLogin(text);
  const escapes = shown === text ? '' : ' In a password, write # as %23, / as %2F, ? as %3F and @ as %40.';
  throw new Trouble('bad-url', `"${shown}" is not a web address. Write it like https://example.org/page.${escapes}`);
}

/**
 * `http://ann:12#34@example.org` parses, but as the host `ann` with the password in its port and fragment. With a slash,
 * as in `ann:12/x@example.org`, it could be a real path, so that counts only if a host's name follows the `@`
 * and none precedes it.
 */
export function hasUnescapedPassword(address: string): boolean {
  return (
    /^[^/]*\/\/[^/?#:[]*:(?:[^/?#]*[?#\\]|\/).*@/s.test(address) ||
    /^[^/]*\/\/(?!localhost:)[^/?#:[.]+:\d+\/[^/?#@]+@(?=[a-z][\w-]*\.[a-z]|\d+\.\d+\.\d+\.\d)/i.test(address)
  );
}

/** For quoting text that did not parse as an address. Its password may hold any character, so all up to the last `@` goes. */
export function withoutTypedLogin(text: string): string {
  return text.replace(/^([a-z][a-z\d+.-]*:\/\/)?.*@/is, '$1');
}

/** The address without `user:password@`, for logs, messages and exports. */
export function withoutLogin(url: string): string {
  return url.replace(/^([a-z][a-z\d+.-]*:\/\/)[^/?#]*@/i, '$1');
}

export function withoutFragment(url: string): string {
  const hash = url.indexOf('#');
  return hash < 0 ? url : url.slice(0, hash);
}

/** Undoes percent-escapes. A `%` that starts none, and bytes that are not UTF-8, stay as they are. */
export function percentDecoded(text: string, decode = decodeURIComponent): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (escapes) => {
    const upperCase = escapes.toUpperCase();
    return tryOrUndefined(() => decode(upperCase)) ?? upperCase;
  });
}

/** An IPv6 host of a URL, as sockets want it. */
export function withoutBrackets(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, '');
}

/** Suffixes such as `co.uk`. The Public Suffix List knows more of them, but every check would have to load it. */
const COUNTRY_SUFFIX = /\.(?:ac|com?|edu|go[bv]?|net?|org?)\.[a-z]{2}$/;

/** The name that a host shares with the rest of its site: `shop.co.uk` for `api.shop.co.uk`. An IP address stands alone. */
export function siteNameOf(hostname: string): string {
  if (/\.\d+$/.test(hostname)) return hostname;
  const labels = hostname.split('.');
  return labels.slice(COUNTRY_SUFFIX.test(hostname) ? -3 : -2).join('.');
}

export function isSameSite(one: string, other: string): boolean {
  const [a, b] = [one, other].map((url) => siteNameOf(URL.parse(url)?.hostname ?? ''));
  return a === b;
}

/** For showing an address in little room. */
export function withoutScheme(url: string): string {
  return url.replace(/^https?:\/\//, '');
}
