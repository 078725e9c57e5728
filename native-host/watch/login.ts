import type { Fetcher } from '../../shared/net/fetcher.ts';
import { fetchPage } from '../../shared/watch/check/fetch-page.ts';
import type { ListEntry } from '../../shared/watch/url-list/entry.ts';
import type { WatchWithSecrets } from '../../shared/watch/watch.ts';

/** A body, and any header but those that choose a language or a type, may hold a cookie or a token. */
export function hasLogin({ secrets: { login, body, headers = {} }, cookieFile }: ListEntry): boolean {
  return Boolean(login || body || cookieFile) || Object.keys(headers).some((name) => !name.startsWith('accept'));
}

/** Whether the site demands a login. If not, it never got the default login, so a change of user does not matter. */
export async function asksForLogin(
  { watch, secrets }: WatchWithSecrets,
  fetcher: Fetcher,
  signal: AbortSignal,
): Promise<boolean> {
  const { status } = await fetchPage(
    { ...watch, method: undefined },
    { ...secrets, login: undefined },
    {},
    { fetcher, now: Date.now, signal },
  );
  return status === 401;
}
