import { LIMITS } from '../../shared/limits.ts';
import {
  asksForBasicLogin,
  basicAuthorization,
  type Fetcher,
  isHarmlessHeader,
  type PageRequest,
  type Reply,
} from '../../shared/net/fetcher.ts';
import { formatDuration } from '../../shared/text/duration.ts';
import { Trouble } from '../../shared/trouble.ts';

export interface FetcherOptions {
  readonly cookies: boolean;
  /** When false, a redirect is a reply with the status 0. */
  readonly followsRedirects?: boolean;
  /** Passed in, because a worker has no extension API to ask. */
  hasAccess(url: string): boolean | Promise<boolean>;
}

/**
 * Fetches through the browser, which follows redirects unseen. With cookies, use it in the background alone: in a tab,
 * a 401 hangs. Its Troubles are `no-access`, `redirect-blocked`, `redirect-hidden`, `timeout`, `cut-off` and
 * `unreachable`.
 */
export function permittedFetcher({ cookies, followsRedirects = true, hasAccess }: FetcherOptions): Fetcher {
  return async (request) => {
    const { url, login } = request;
    if (!(await hasAccess(url))) {
      throw new Trouble('no-access', `Sitewake has no permission for ${new URL(url).hostname}.`);
    }
    if (request.method) return post(request, cookies);
    if (!followsRedirects) return send(request, cookies, 'manual');
    if (login?.inherited) {
      const reply = await getKeepingSecrets({ ...request, login: undefined }, cookies);
      const isChallenge = asksForBasicLogin(reply.status, reply.header('www-authenticate'));
      if (!isChallenge || new URL(reply.url).origin !== new URL(url).origin) return reply;
      reply.discard();
    }
    return getKeepingSecrets(request, cookies);
  };
}

/** The status of a redirect that was not followed. Its address is hidden too. */
const REDIRECTED = 0;
/** On a redirect to another origin the browser drops Authorization, and it never sends a Referer that we set. */
const NOT_FORWARDED_BY_BROWSER = ['authorization', 'referer'];

/**
 * The browser carries other headers along every redirect. So a request with secret ones
 * follows no redirect: one without them finds where it leads, and they are sent there if that is the same origin.
 */
async function getKeepingSecrets(request: PageRequest, cookies: boolean): Promise<Reply> {
  const all = Object.entries(request.headers ?? {});
  const safe = all.filter(([name]) => NOT_FORWARDED_BY_BROWSER.includes(name) || isHarmlessHeader(name));
  if (safe.length === all.length) return send(request, cookies, 'follow');
  const direct = await send(request, cookies, 'manual');
  if (direct.status !== REDIRECTED) return direct;
  const probe = await send({ ...request, headers: Object.fromEntries(safe) }, cookies, 'follow');
  const { origin, host, hash } = new URL(request.url);
  if (new URL(probe.url).origin !== origin) return probe;
  probe.discard();
  const final = await send({ ...request, url: probe.url + hash }, cookies, 'manual');
  if (final.status !== REDIRECTED) return final;
  throw new Trouble(
    'redirect-hidden',
    `${host} redirects only when it is sent this watch’s headers, and the browser does not say where to. Watch the address that it leads to, or check it with “sitewake watch”.`,
  );
}

/** The browser would carry the body along a 307 or 308 to any origin, so a POST follows no redirect. */
async function post(request: PageRequest, cookies: boolean): Promise<Reply> {
  const reply = await send(request, cookies, 'manual');
  if (reply.status !== REDIRECTED) return reply;
  throw new Trouble(
    'redirect-hidden',
    `${new URL(request.url).host} redirects this POST, and the browser does not say where to. Sign in if the site asks for it, watch the address that it leads to, or check it with “sitewake watch”.`,
  );
}

async function send(request: PageRequest, cookies: boolean, redirect: RequestRedirect): Promise<Reply> {
  const { url, method, headers, login, signal } = request;
  const { host } = new URL(url);
  const controller = new AbortController();
  const init: RequestInit = {
    method,
    body: request.body,
    headers: { ...headers, ...(login && { authorization: basicAuthorization(login) }) },
    credentials: cookies ? 'include' : 'omit',
    cache: 'no-store',
    redirect,
    signal: signal ? AbortSignal.any([signal, controller.signal]) : controller.signal,
  };

  async function withSilenceTimeout<Value>(step: Promise<Value>, explain: () => Promise<Trouble>): Promise<Value> {
    const timer = setTimeout(() => {
      controller.abort(new Trouble('timeout', `${host} sent nothing for ${formatDuration(LIMITS.silenceMs)}.`));
    }, LIMITS.silenceMs);
    try {
      return await step;
    } catch {
      init.signal?.throwIfAborted();
      throw await explain();
    } finally {
      clearTimeout(timer);
    }
  }

  const response = await withSilenceTimeout(fetch(url, init), async () => {
    // A redirect to a site without permission fails just as a dead server does.
    const first = method ? undefined : await fetch(url, { ...init, redirect: 'manual' }).catch(() => undefined);
    controller.abort();
    return first?.type === 'opaqueredirect'
      ? new Trouble(
          'redirect-blocked',
          `${host} redirects to a site that Sitewake cannot reach or may not read, or in a loop.`,
        )
      : new Trouble('unreachable', `Could not connect to ${host}.`);
  });

  async function* body(): AsyncIterable<Uint8Array> {
    const reader = response.body?.getReader();
    try {
      while (reader) {
        const { value } = await withSilenceTimeout(
          reader.read(),
          async () => new Trouble('cut-off', `The reply from ${host} was cut off.`),
        );
        if (!value) return;
        yield value;
      }
    } finally {
      controller.abort();
    }
  }

  return {
    url: response.url,
    status: response.status,
    header: (name) => response.headers.get(name) ?? undefined,
    body: body(),
    discard: () => controller.abort(),
  };
}
