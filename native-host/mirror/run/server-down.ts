import { originOf } from '../../../shared/crawl/scope.ts';
import { afterRedirects } from '../../../shared/crawl/visit.ts';
import { type Fetcher, mayRetry } from '../../../shared/net/fetcher.ts';
import { Trouble } from '../../../shared/trouble.ts';
import type { CrawlResult } from './summary.ts';

/**
 * The host of a start that answered when the crawl began, and has since stopped. Such a run is not over: it must be
 * resumed. A few failing pages are no proof of that, so the start is asked once more.
 */
export async function findServerDown(
  { starts, failures }: CrawlResult,
  fetcher: Fetcher,
  signal: AbortSignal,
): Promise<string | undefined> {
  const unanswered = [...failures].filter(
    ([, { code, message, status = 0 }]) => code === 'gave-up' || status > 500 || mayRetry(new Trouble(code, message)),
  );
  const origins = new Set(unanswered.map(([{ url }]) => originOf(url)));
  for (const first of starts) {
    const start = afterRedirects(first) ?? first;
    if (signal.aborted || failures.has(start) || !origins.delete(originOf(start.url))) continue;
    const reply = await fetcher({ url: start.url, signal }).catch(() => undefined);
    reply?.discard();
    if (!signal.aborted && (!reply || reply.status > 500)) return new URL(start.url).host;
  }
  return undefined;
}
