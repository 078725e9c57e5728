import type { ReplacedCookie, SeedCookie } from '../../shared/job/mirror-job.ts';
import { LIMITS } from '../../shared/limits.ts';
import { isWebUrl, withoutFragment, withoutLogin, withoutTypedLogin } from '../../shared/net/address.ts';
import { escapeBytes } from '../../shared/net/escape-bytes.ts';
import {
  asksForBasicLogin,
  basicAuthorization,
  type Fetcher,
  type Login,
  loginOf,
  type PageRequest,
  type Reply,
  readBody,
} from '../../shared/net/fetcher.ts';
import { shorten } from '../../shared/text/format.ts';
import { Trouble } from '../../shared/trouble.ts';
import type { Cookies } from './cookies.ts';
import { decompressed } from './decompress.ts';
import { addHeaders, belongsTo, DEFAULT_HEADERS, joinCookies } from './headers.ts';
import type { RawResponse } from './raw-response.ts';
import { openTransport, type TransportOptions, yieldToRequests } from './transport.ts';

export interface HttpOptions extends TransportOptions {
  /** Headers and a login that are sent to one origin only. A login in `crawlFrom` counts for its origin too. */
  readonly site?: { readonly origin: string; readonly headers?: PageRequest['headers']; readonly login?: Login };
  readonly cookies?: readonly SeedCookie[];
  readonly onCookieReplaced?: (cookie: ReplacedCookie) => void;
  /** Cookies last only through one request's redirects, so that unrelated requests do not affect each other. */
  readonly forgetCookies?: boolean;
}

export interface HttpClient {
  /**
   * A request with a `range` header asks for the bytes uncompressed. Its Troubles are `unreachable`, `reset`, `timeout`
   * and `cut-off`, after which a retry may help, and `bad-url`, `bad-header`, `bad-proxy`, `proxy-refused`,
   * `unknown-host`, `private-address`, `bad-certificate`, `bad-reply`, `bad-encoding`, `too-large`, `bad-redirect` and
   * `redirect-loop`. When stopped, it throws the signal's reason.
   */
  readonly fetch: Fetcher;
  close(): void;
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** A site may redirect to the same address once or twice to set a cookie. */
const MAX_VISITS = 3;
const CERTIFICATE = { bytes: 64 * 1024, ms: 10_000 };

export function openHttpClient(options: HttpOptions = {}): HttpClient {
  const { site, crawlFrom, cookies: seeds = [], forgetCookies } = options;
  const transport = openTransport(options, downloadCertificate);
  const siteUrl = URL.parse(site?.origin ?? crawlFrom ?? '');
  const siteLogin = site?.login ?? (crawlFrom ? loginOf(new URL(crawlFrom)) : undefined);
  const newJar = async (): Promise<Cookies> =>
    (await import('./cookies.ts')).openCookies(seeds, options.onCookieReplaced);
  const clientSession: { jar?: Promise<Cookies> } = {};

  async function fetch(request: PageRequest): Promise<Reply> {
    const first = URL.parse(request.url);
    if (!first || !isWebUrl(first.href)) {
      throw new Trouble('bad-url', `"${withoutTypedLogin(request.url)}" is not a web address.`);
    }
    const requestLogin = loginOf(first) ?? request.login;
    const session = forgetCookies ? {} : clientSession;
    if (seeds.length > 0) session.jar ??= newJar();
    const namedHost = request.namedUrl && new URL(request.namedUrl).hostname;
    const visited: string[] = [];
    let challenged = false;
    let upload = request.method ? { method: request.method, body: Buffer.from(request.body ?? '') } : undefined;

    for (let url = requestUrl(first); ; ) {
      if (namedHost && url.hostname !== namedHost) await transport.requireAllowed(namedHost, url.hostname);
      const [isRequestOrigin, isSiteOrigin] = [belongsTo(url, first), siteUrl !== null && belongsTo(url, siteUrl)];
      const headers: Record<string, string> = { host: url.host, ...DEFAULT_HEADERS };
      addHeaders(headers, site?.headers, isSiteOrigin);
      addHeaders(headers, request.headers, isRequestOrigin);
      if (request.method && !upload) delete headers['content-type'];
      if (headers.range) headers['accept-encoding'] = 'identity';
      const login = (isRequestOrigin ? requestLogin : undefined) ?? (isSiteOrigin ? siteLogin : undefined);
      if (login && (challenged || !login.inherited)) headers.authorization = basicAuthorization(login);
      const cookie = session.jar && (await session.jar).headerFor(url.href);
      if (cookie) headers.cookie = joinCookies(headers.cookie, cookie);

      const response = await transport.request(url, headers, request.signal, upload);
      for (const line of [response.headers['set-cookie'] ?? []].flat()) {
        session.jar ??= newJar();
        (await session.jar).keep(line, url.href);
      }
      if (
        login?.inherited &&
        !challenged &&
        !upload &&
        asksForBasicLogin(response.status, String(response.headers['www-authenticate']))
      ) {
        challenged = true;
        response.discard();
        continue;
      }
      const [location] = REDIRECTS.has(response.status) ? [response.headers.location].flat() : [];
      if (location === undefined) return replyOf(url, response);
      const next = URL.parse(escapeBytes(location), url.href);
      if (next && request.mayFollow?.(requestUrl(next).href, response.status) === false) return replyOf(url, response);
      response.discard();
      visited.push(url.href);
      const from = url;
      url = checkedRedirect(next, location, visited);
      if (upload && !keepsPost(response.status, from, url)) upload = undefined;
      challenged &&= belongsTo(url, from);
    }
  }

  return { fetch, close: transport.close };
}

/** With a client of its own, which has none of the site's cookies or logins. */
async function downloadCertificate(url: string, options: TransportOptions): Promise<Uint8Array> {
  const { fetch, close } = openHttpClient(options);
  try {
    const signal = AbortSignal.timeout(CERTIFICATE.ms);
    return await readBody(
      await fetch({ url, signal, mayFollow: (next) => next.startsWith('http:') }),
      CERTIFICATE.bytes,
    );
  } finally {
    close();
  }
}

/** The login and the fragment are never sent as part of the URL. */
function requestUrl(url: URL): URL {
  return url.username || url.password || url.href.includes('#')
    ? new URL(withoutLogin(withoutFragment(url.href)))
    : url;
}

function checkedRedirect(next: URL | null, location: string, visited: readonly string[]): URL {
  if (!next || !isWebUrl(next.href)) {
    const shown = shorten(withoutTypedLogin(location), 100);
    throw new Trouble('bad-redirect', `${visited.at(-1)} redirects to "${shown}", which is not a web address.`);
  }
  const url = requestUrl(next);
  if (visited.filter((earlier) => earlier === url.href).length >= MAX_VISITS) {
    throw new Trouble('redirect-loop', `${visited[0]} redirects in a loop.`);
  }
  if (visited.length > LIMITS.redirects) {
    throw new Trouble('redirect-loop', `${visited[0]} redirects more than ${LIMITS.redirects} times.`);
  }
  return url;
}

/** Whether a redirect asks for the POST again, and not for a GET of its result. Throws where neither is safe. */
function keepsPost(status: number, from: URL, to: URL): boolean {
  if (status === 302 || status === 303) return false;
  if (status !== 301 && belongsTo(to, from)) return true;
  // After a 301 browsers send a GET, which would watch the page without its search.
  const advice = 'It was not sent there. If it should be, watch that address.';
  throw new Trouble('bad-redirect', `${from.href} redirects its POST to ${to.href}. ${advice}`);
}

function replyOf(url: URL, response: RawResponse): Reply {
  function header(name: string): string | undefined {
    const value = response.headers[name];
    return typeof value === 'object' ? [...new Set(value.map((each) => each.trim()))].join(', ') : value?.trim();
  }
  const encoding = String(response.headers['content-encoding'] ?? '').trim();
  // Some servers label a .tar.gz as encoded. Decompressing it would save a plain tar under a .gz name.
  const isArchive =
    /^(x-)?gzip$/i.test(encoding) && /\.t?gz$/i.test(url.pathname) && !/^text\//i.test(header('content-type') ?? '');
  return {
    url: url.href,
    status: response.status,
    header,
    allHeaders: () =>
      Object.entries(response.headers).flatMap(([name, values = []]) =>
        name.startsWith(':') ? [] : [values].flat().map((value): [string, string] => [name, value]),
      ),
    body: encoding && !isArchive ? decompressed(response, encoding, url.host) : response,
    discard: () => response.discard(),
    yieldToRequests,
  };
}
