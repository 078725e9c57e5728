import browser from 'webextension-polyfill';
import { withoutFragment } from '../../../shared/net/address.ts';
import type { Fetcher } from '../../../shared/net/fetcher.ts';
import { browserFetcher } from '../../net/browser-fetcher.ts';
import { withRequestHeaders } from './header-rules.ts';

const fetcher = browserFetcher({ cookies: true });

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
