import type { ReplacedCookie } from '../../shared/job/mirror-job.ts';
import { LIMITS } from '../../shared/limits.ts';
import { isWebUrl, withoutFragment, withoutLogin, withoutTypedLogin } from '../../shared/net/address.ts';
import { escapeBytes } from '../../shared/net/escape-bytes.ts';
import {
  asksForBasicLogin,
  basicAuthorization,
  type Fetcher,
  type Login,
  type PageRequest,
  type Reply,
  readBody,
} from '../../shared/net/fetcher.ts';
import { loginOf } from '../../shared/net/url-login.ts';
import { shorten } from '../../shared/text/format.ts';
import { Trouble } from '../../shared/trouble.ts';
import type { SeedCookie } from './cookie-file.ts';
import type { Cookies } from './cookies.ts';
import { decompressed } from './decompress.ts';
import type { Exchange } from './exchange.ts';
import { addHeaders, DEFAULT_HEADERS } from './headers.ts';
import { belongsTo } from './login.ts';
import { openTransport, type TransportOptions } from './transport.ts';

export interface HttpOptions extends TransportOptions {
  /** What every request to one origin carries, and no other. A login in `crawlFrom` counts for its origin too. */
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
/** A site may send a visitor round once or twice to set a cookie. */
const MAX_VISITS = 3;
const CERTIFICATE = { bytes: 64 * 1024, ms: 10_000 };

export function openHttpClient(options: HttpOptions = {}): HttpClient {
  const { site, crawlFrom, cookies: seeds = [], forgetCookies } = options;
  const transport = openTransport(options, downloadCertificate);
  const home = URL.parse(site?.origin ?? crawlFrom ?? '');
  const homeLogin = site?.login ?? (crawlFrom ? loginOf(new URL(crawlFrom)) : undefined);
  const newJar = async (): Promise<Cookies> =>
    (await import('./cookies.ts')).openCookies(seeds, options.onCookieReplaced);
  const lasting: { jar?: Promise<Cookies> } = {};

  async function fetch(request: PageRequest): Promise<Reply> {
    const first = URL.parse(request.url);
    if (!first || !isWebUrl(first.href)) {
      throw new Trouble('bad-url', `"${withoutTypedLogin(request.url)}" is not a web address.`);
    }
    const ownLogin = loginOf(first) ?? request.login;
    const session = forgetCookies ? {} : lasting;
    if (seeds.length > 0) session.jar ??= newJar();
    const visited: string[] = [];
    let challenged = false;

    for (let url = bare(first); ; ) {
      const [isOwn, isHome] = [belongsTo(url, first), home !== null && belongsTo(url, home)];
      const headers: Record<string, string> = { host: url.host, ...DEFAULT_HEADERS };
      addHeaders(headers, site?.headers, isHome);
      addHeaders(headers, request.headers, isOwn);
      if (headers.range) headers['accept-encoding'] = 'identity';
      const login = (isOwn ? ownLogin : undefined) ?? (isHome ? homeLogin : undefined);
      if (login && (challenged || !login.inherited)) headers.authorization = basicAuthorization(login);
      const cookie = session.jar && (await session.jar).headerFor(url.href);
      if (cookie) headers.cookie = headers.cookie ? `${headers.cookie}; ${cookie}` : cookie;

      const exchange = await transport.get(url, headers, request.signal);
      for (const line of [exchange.headers['set-cookie'] ?? []].flat()) {
        session.jar ??= newJar();
        (await session.jar).keep(line, url.href);
      }
      if (
        login?.inherited &&
        !challenged &&
        asksForBasicLogin(exchange.status, String(exchange.headers['www-authenticate']))
      ) {
        challenged = true;
        exchange.discard();
        continue;
      }
      const [location] = REDIRECTS.has(exchange.status) ? [exchange.headers.location].flat() : [];
      if (location === undefined) return replyOf(url, exchange);
      const next = URL.parse(escapeBytes(location), url.href);
      if (next && request.mayFollow?.(bare(next).href) === false) return replyOf(url, exchange);
      exchange.discard();
      visited.push(url.href);
      const from = url;
      url = checkedRedirect(next, location, visited);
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

/** Without the login and the fragment, which are never sent as part of it. */
function bare(url: URL): URL {
  return url.username || url.password || url.href.includes('#')
    ? new URL(withoutLogin(withoutFragment(url.href)))
    : url;
}

function checkedRedirect(next: URL | null, location: string, visited: readonly string[]): URL {
  if (!next || !isWebUrl(next.href)) {
    const shown = shorten(withoutTypedLogin(location), 100);
    throw new Trouble('bad-redirect', `${visited.at(-1)} redirects to "${shown}", which is not a web address.`);
  }
  const url = bare(next);
  if (visited.filter((earlier) => earlier === url.href).length >= MAX_VISITS) {
    throw new Trouble('redirect-loop', `${visited[0]} redirects in a loop.`);
  }
  if (visited.length > LIMITS.redirects) {
    throw new Trouble('redirect-loop', `${visited[0]} redirects more than ${LIMITS.redirects} times.`);
  }
  return url;
}

function replyOf(url: URL, exchange: Exchange): Reply {
  function header(name: string): string | undefined {
    const value = exchange.headers[name];
    return typeof value === 'object' ? [...new Set(value)].join(', ') : value;
  }
  const encoding = String(exchange.headers['content-encoding'] ?? '');
  // Some servers label a .tar.gz as encoded. Unpacking would leave a file that belies its name.
  const isArchive =
    /^(x-)?gzip$/i.test(encoding) && /\.t?gz$/i.test(url.pathname) && !/^text\//i.test(header('content-type') ?? '');
  return {
    url: url.href,
    status: exchange.status,
    header,
    body: encoding && !isArchive ? decompressed(exchange, encoding, url.host) : exchange,
    discard: () => exchange.discard(),
  };
}
