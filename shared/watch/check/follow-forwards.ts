import { LIMITS } from '../../limits.ts';
import { isWebUrl } from '../../net/address.ts';
import { isPrivateUrl } from '../../net/private-address.ts';
import { forwardTargets } from '../../obstacles/forward-targets.ts';
import { Trouble } from '../../trouble.ts';
import type { WatchSecrets } from '../watch.ts';
import { type CheckContext, type FetchedPage, fetchPage, type PageSource } from './fetch-page.ts';

/** Follows a page that is only a refresh or a frame to its content, like a redirect. */
export async function followForwards(
  first: FetchedPage,
  source: PageSource,
  secrets: WatchSecrets,
  context: CheckContext,
): Promise<FetchedPage> {
  const start = new URL(source.url);
  const mayFetch = (url: string): boolean => isWebUrl(url) && (isPrivateUrl(source.url) || !isPrivateUrl(url));
  let fetched = first;
  for (let hops = 0; hops <= LIMITS.redirects; hops++) {
    const targets = fetched.status === 200 ? forwardTargets(fetched.snapshot, fetched.header) : [];
    const [url] = targets;
    if (!url) return fetched;
    if (targets.length > 1 || !mayFetch(url)) {
      const message = `The page only shows what is at ${targets.join(' and ')}. Use the address with the content.`;
      throw new Trouble('content-elsewhere', message);
    }
    const next = await fetchPage(
      { ...source, url, method: undefined },
      new URL(url).origin === start.origin ? secrets : {},
      {},
      context,
    );
    // The next check requests the first address again, so the target's validators must not be kept.
    fetched = { ...next, validators: { etag: undefined, lastModified: undefined } };
  }
  throw new Trouble('redirect-loop', `${source.url} forwards more than ${LIMITS.redirects} times.`);
}

/** Fetches a page in full, and follows it to its content. */
export async function fetchContent(
  source: PageSource,
  secrets: WatchSecrets,
  context: CheckContext,
): Promise<FetchedPage> {
  return followForwards(await fetchPage(source, secrets, {}, context), source, secrets, context);
}
