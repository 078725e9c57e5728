import browser from 'webextension-polyfill';
import { withoutFragment } from '../../../shared/net/address.ts';
import type { Fetcher } from '../../../shared/net/fetcher.ts';
import { hasSiteAccess } from '../../messages/site-access.ts';
import { permittedFetcher } from '../../net/permitted-fetcher.ts';
import { withRequestHeaders } from './header-rules.ts';

/** Asking the browser costs a fifth of a fetch, so a yes is remembered until a permission is taken away. */
let allowedOrigins = new Set<string>();
browser.permissions.onRemoved.addListener(() => {
  allowedOrigins = new Set();
});

async function hasAccess(url: string): Promise<boolean> {
  const [allowed, { origin }] = [allowedOrigins, new URL(url)];
  if (!allowed.has(origin) && (await hasSiteAccess(url))) allowed.add(origin);
  return allowed.has(origin);
}

const fetcher = permittedFetcher({ cookies: true, hasAccess });

/** Fetches with the user's cookies. Chromium drops a `User-Agent` that `fetch` is given, so a rule sets that header. */
export const sessionFetcher: Fetcher = (request) => {
  const userAgent = request.headers?.['user-agent'];
  if (!userAgent) return fetcher(request);
  // A fragment never reaches the server, outlasts redirects, and tells this request from others for the same address.
  const fragment = `#${crypto.randomUUID()}`;
  return withRequestHeaders(
    { tabIds: [browser.tabs.TAB_ID_NONE], urlFilter: `${fragment}|` },
    { 'user-agent': userAgent },
    () => fetcher({ ...request, url: withoutFragment(request.url) + fragment }),
  );
};
