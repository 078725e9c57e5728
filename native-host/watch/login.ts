import type { Fetcher } from '../../shared/net/fetcher.ts';
import { fetchPage } from '../../shared/watch/check/fetch-page.ts';
import type { WatchWithSecrets } from '../../shared/watch/watch.ts';

/** Any header but those that choose a language or a type may be a cookie or a token. */
export function hasLogin({ secrets: { login, headers = {} } }: WatchWithSecrets): boolean {
  return login !== undefined || Object.keys(headers).some((name) => !name.startsWith('accept'));
}

/** Whether the site demands a login. If not, it never got the default login, so a change of user does not matter. */
export async function asksForLogin(
  { watch, secrets }: WatchWithSecrets,
  fetcher: Fetcher,
  signal: AbortSignal,
): Promise<boolean> {
  const { status } = await fetchPage(watch, { ...secrets, login: undefined }, {}, { fetcher, now: Date.now, signal });
  return status === 401;
}
