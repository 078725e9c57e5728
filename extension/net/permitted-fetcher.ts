import { LIMITS } from '../../shared/limits.ts';
import { basicAuthorization, type Fetcher, type PageRequest, type Reply } from '../../shared/net/fetcher.ts';
import { formatDuration } from '../../shared/text/duration.ts';
import { Trouble } from '../../shared/trouble.ts';

interface FetcherOptions {
  readonly cookies: boolean;
  /** Passed in, because a worker has no extension API to ask. */
  hasAccess(url: string): boolean | Promise<boolean>;
}

/**
 * Fetches through the browser, which follows redirects unseen. With cookies, use it in the background alone: in a tab,
 * a 401 hangs. Its Troubles are `no-access`, `redirect-blocked`, `timeout`, `cut-off` and `unreachable`.
 */
export function permittedFetcher({ cookies, hasAccess }: FetcherOptions): Fetcher {
  return async (request) => {
    const { url, login } = request;
    if (!(await hasAccess(url))) {
      throw new Trouble('no-access', `Sitewake has no permission for ${new URL(url).hostname}.`);
    }
    if (login?.inherited) {
      const reply = await get({ ...request, login: undefined }, cookies);
      if (reply.status !== 401 || new URL(reply.url).origin !== new URL(url).origin) return reply;
      reply.discard();
    }
    return get(request, cookies);
  };
}

async function get({ url, headers, login, signal }: PageRequest, cookies: boolean): Promise<Reply> {
  const { host } = new URL(url);
  const ending = new AbortController();
  const init: RequestInit = {
    headers: { ...headers, ...(login && { authorization: basicAuthorization(login) }) },
    credentials: cookies ? 'include' : 'omit',
    cache: 'no-store',
    signal: signal ? AbortSignal.any([signal, ending.signal]) : ending.signal,
  };

  async function unlessSilent<Value>(step: Promise<Value>, explain: () => Promise<Trouble>): Promise<Value> {
    const timer = setTimeout(() => {
      ending.abort(new Trouble('timeout', `${host} sent nothing for ${formatDuration(LIMITS.silenceMs)}.`));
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

  const response = await unlessSilent(fetch(url, init), async () => {
    // A redirect to a site without permission fails just as a dead server does.
    const first = await fetch(url, { ...init, redirect: 'manual' }).catch(() => undefined);
    ending.abort();
    return first?.type === 'opaqueredirect'
      ? new Trouble('redirect-blocked', `${host} redirects to a site that Sitewake cannot reach or may not read.`)
      : new Trouble('unreachable', `Could not connect to ${host}.`);
  });

  async function* body(): AsyncIterable<Uint8Array> {
    const reader = response.body?.getReader();
    try {
      while (reader) {
        const { value } = await unlessSilent(
          reader.read(),
          async () => new Trouble('cut-off', `The reply from ${host} was cut off.`),
        );
        if (!value) return;
        yield value;
      }
    } finally {
      ending.abort();
    }
  }

  return {
    url: response.url,
    status: response.status,
    header: (name) => response.headers.get(name) ?? undefined,
    body: body(),
    discard: () => ending.abort(),
  };
}
