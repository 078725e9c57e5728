import { basicAuthorization, type PageRequest, type Reply, replyWith } from '../net/fetcher.ts';
import type { BrowserDriver } from './driver.ts';
import type { RequestReport } from './in-page/activity.ts';
import { untilRendered } from './settle.ts';
import { snapshotPage } from './snapshot-page.ts';

export interface DrawnReply extends Reply {
  /** What `findDrawFailure` judges the page by. */
  readonly requests?: RequestReport;
}

/** Answers a request with the page as its scripts draw it. The request's login is sent without waiting for a 401. */
export function renderPage(driver: BrowserDriver, { url, headers, login, signal }: PageRequest): Promise<DrawnReply> {
  return driver(url, { ...headers, ...(login && { authorization: basicAuthorization(login) }) }, async (page) => {
    await untilRendered(page, new URL(url).host, signal);
    const { status, requests, ...snapshot } = await snapshotPage(page);
    return { ...replyWith(snapshot.url, snapshot.bytes, snapshot.contentType), status, requests };
  });
}
