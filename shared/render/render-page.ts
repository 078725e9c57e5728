import { basicAuthorization, type PageRequest, type Reply, replyWith } from '../net/fetcher.ts';
import type { BrowserDriver } from './driver.ts';
import type { RequestReport } from './in-page/activity.ts';
import { untilRendered } from './settle.ts';
import { snapshotPage } from './snapshot-page.ts';
import { requireSecrets, snapshotAfterSteps } from './steps/run-steps.ts';
import type { Step } from './steps/step.ts';

export interface DrawnReply extends Reply {
  /** What `findDrawFailure` judges the page by. */
  readonly requests?: RequestReport;
  /** The places of the optional steps that found nothing. */
  readonly skippedSteps?: readonly number[];
}

/** Like a `Fetcher`, but the page is drawn. `steps` come with their secrets. */
export type Renderer = (request: PageRequest, steps?: readonly Step[]) => Promise<DrawnReply>;

/** Answers a request with the page as its scripts draw it. The request's login is sent without waiting for a 401. */
export async function renderPage(
  driver: BrowserDriver,
  { url, headers, login, signal }: PageRequest,
  steps: readonly Step[] = [],
): Promise<DrawnReply> {
  requireSecrets(steps);
  return driver(url, { ...headers, ...(login && { authorization: basicAuthorization(login) }) }, async (page) => {
    await untilRendered(page, new URL(url).host, signal);
    const first = await snapshotPage(page);
    // On an error page, the status says more than a step that finds nothing. A sign-in form may come with 401 or 403.
    const hasSteps = steps.length > 0 && first.status < 404;
    const { bytes, contentType, ...about } = hasSteps ? await snapshotAfterSteps(page, steps, url, signal) : first;
    return { ...replyWith(about.url, bytes, contentType), ...about };
  });
}
