import type { Fetcher } from '../../shared/net/fetcher.ts';
import { hasSiteAccess } from '../messages/site-access.ts';
import { type FetcherOptions, permittedFetcher } from './permitted-fetcher.ts';

/** With cookies, use it in the background alone: in a tab, a 401 hangs. */
export function browserFetcher(options: Omit<FetcherOptions, 'hasAccess'>): Fetcher {
  return permittedFetcher({ ...options, hasAccess: hasSiteAccess });
}
