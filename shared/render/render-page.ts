import type { Snapshot } from '../html/snapshot.ts';
import { basicAuthorization, type PageRequest, type Reply, replyWith } from '../net/fetcher.ts';
import type { BrowserDriver, BrowserPage } from './driver.ts';
import { copyPage } from './in-page.ts';
import { untilRendered } from './settle.ts';

/** A page as the user sees it now. */
export async function snapshotPage(page: BrowserPage): Promise<Snapshot & { readonly status: number }> {
  const { text, type, url, status } = await page.evaluate(copyPage);
  return { bytes: new TextEncoder().encode(text), contentType: `${type}; charset=utf-8`, url, status };
}

/** Answers a request with the page as its scripts draw it. The request's login is sent without waiting for a 401. */
export function renderPage(driver: BrowserDriver, { url, headers, login, signal }: PageRequest): Promise<Reply> {
  return driver(url, { ...headers, ...(login && { authorization: basicAuthorization(login) }) }, async (page) => {
    await untilRendered(page, new URL(url).host, signal);
    const snapshot = await snapshotPage(page);
    return { ...replyWith(snapshot.url, snapshot.bytes, snapshot.contentType), status: snapshot.status };
  });
}
