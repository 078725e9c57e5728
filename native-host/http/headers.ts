import { VERSION } from '../../shared/identity.ts';
import { withoutLogin } from '../../shared/net/address.ts';
import { isHarmlessHeader } from '../../shared/net/fetcher.ts';
import { Trouble } from '../../shared/trouble.ts';
import type { RawResponse, ResponseHeaders } from './raw-response.ts';

export const DEFAULT_HEADERS: Readonly<Record<string, string>> = {
  'user-agent': `Mozilla/5.0 (compatible; Sitewake/${VERSION})`,
  accept: 'text/html,application/xhtml+xml,*/*;q=0.8',
  'accept-encoding': 'gzip, deflate, br',
};

/** Headers that the HTTP library sets itself. Those copied from a browser often include them. */
const CONNECTION_HEADER =
  /^(connection|content-length|expect|keep-alive|proxy-connection|te|transfer-encoding|upgrade)$/;
const SECRET_RESPONSE_HEADER = /cookie|token|secret|session|key|authorization|authentication-info/;
const MASK = '***';

/** Adds a caller's headers to `sent`. Another origin gets only those that hold no secret. */
export function addHeaders(
  sent: Record<string, string>,
  given: Readonly<Record<string, string>> | undefined,
  isSameOrigin: boolean,
): void {
  for (const [spelling, value] of Object.entries(given ?? {})) {
    const name = spelling.toLowerCase();
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~\x80-\uffff]/.test(value)) {
      throw new Trouble('bad-header', `The header "${name}" has a character that HTTP does not allow.`);
    }
    if (isHarmlessHeader(name) || (isSameOrigin && !CONNECTION_HEADER.test(name))) sent[name] = asBytes(value);
  }
}

/** A Cookie header with the cookies of `first`, and those of `second` that have other names. */
export function joinCookies(first: string | undefined, second: string): string {
  if (!first) return second;
  const nameOf = (cookie: string): string | undefined => cookie.split('=', 1)[0]?.trim();
  const names = new Set(first.split(';').map(nameOf));
  return [first, ...second.split(/;\s*/).filter((cookie) => !names.has(nameOf(cookie)))].join('; ');
}

/** Headers travel as one character a byte. Text that does not fit goes as UTF-8. */
export function asBytes(value: string): string {
  return /[\u0100-\uffff]/.test(value) ? Buffer.from(value).toString('latin1') : value;
}

export function requestLines(method: string, path: string, headers: Readonly<Record<string, string>>): string[] {
  const shown = (name: string): boolean => name === 'host' || isHarmlessHeader(name);
  const lines = Object.entries(headers).map(([name, value]) => `S ${name}: ${shown(name) ? value : MASK}`);
  return [`S ${method} ${path}`, ...lines];
}

export function responseLines(path: string, { status, headers }: RawResponse): string[] {
  const lines = Object.entries(headers)
    .filter(([name]) => !name.startsWith(':'))
    .map(([name, value]) => `R ${name}: ${SECRET_RESPONSE_HEADER.test(name) ? MASK : withoutLogin(String(value))}`);
  return [`R ${status} for ${path}`, ...lines];
}

/** What browsers add to a request, and holds no secret. */
const BROWSER_HEADER = /^(?:host|referer|origin|content-type|sec-fetch-\w+|x-requested-with)$/;

/** The headers of a request that may be kept in a file. */
export function publicRequestHeaders(headers: Readonly<Record<string, string>>): [name: string, value: string][] {
  return Object.entries(headers).filter(([name]) => BROWSER_HEADER.test(name) || isHarmlessHeader(name));
}

export function publicResponseHeaders(headers: ResponseHeaders): [name: string, value: string][] {
  return Object.entries(headers)
    .filter(([name]) => !name.startsWith(':') && !SECRET_RESPONSE_HEADER.test(name))
    .flatMap(([name, values = []]) => [values].flat().map((value): [string, string] => [name, withoutLogin(value)]));
}

/** Whether secrets meant for `owner` may go to `url`: its own origin, or the same site moved from HTTP to HTTPS. */
export function belongsTo(url: URL, owner: URL): boolean {
  return url.host === owner.host && (url.protocol === owner.protocol || (url.protocol === 'https:' && !url.port));
}
