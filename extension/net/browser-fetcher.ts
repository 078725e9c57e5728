import type { Fetcher } from '../../shared/net/fetcher.ts';
import { hasSiteAccess } from '../messages/site-access.ts';
import { permittedFetcher } from './permitted-fetcher.ts';

/** With cookies, use it in the background alone: in a tab, a 401 hangs. */
export function browserFetcher({ cookies }: { cookies: boolean }): Fetcher {
  return permittedFetcher({ cookies, hasAccess: hasSiteAccess });
}
