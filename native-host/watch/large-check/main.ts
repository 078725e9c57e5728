// The process that `checkInSubprocess` starts. Its parent holds the store's lock.
import { type Fetcher, replyWith } from '../../../shared/net/fetcher.ts';
import type { Renderer } from '../../../shared/render/render-page.ts';
import { type HeadlessBrowser, openBrowser } from '../../browser/browser.ts';
import { limitHeapGrowth } from '../../engine-flags.ts';
import { checkListed } from '../check-listed.ts';
import { listCheckStore } from '../check-store.ts';
import { handOverCheckStore } from '../hand-over/check-store.ts';
import { loadersFor, type PageLoaders } from '../page-loaders.ts';
import { storeAt } from '../store/store.ts';
import type { LargeCheck } from './subprocess-check.ts';

/** Answers the first request for the page with the copy that the parent fetched. */
function fetcherFor({ listed: { proxy, cookies, watch }, snapshot, validators, requests }: LargeCheck): Fetcher {
  const headers: Record<string, string | undefined> = {
    'content-type': snapshot.contentType,
    etag: validators.etag,
    'last-modified': validators.lastModified,
  };
  let isFirst = !requests;
  let network: Promise<Fetcher> | undefined;
  return async (request) => {
    // A request without the page's headers only asks whether the site wants a login.
    if (isFirst && request.url === watch.url && request.method === watch.method && request.headers) {
      isFirst = false;
      return { ...replyWith(snapshot.url, snapshot.bytes), header: (name) => headers[name] };
    }
    network ??= import('../../http/client.ts').then(
      ({ openHttpClient }) => openHttpClient({ proxy, cookies, silenceMs: watch.timeoutMs, forgetCookies: true }).fetch,
    );
    return (await network)(request);
  };
}

/** A page that the parent has drawn is not drawn again, which would repeat its steps. */
function loadersOf(check: LargeCheck, browser: HeadlessBrowser): PageLoaders {
  const { snapshot, requests } = check;
  const loaders = loadersFor(check.listed, fetcherFor(check), browser);
  let drawn = requests && { ...replyWith(snapshot.url, snapshot.bytes, snapshot.contentType), requests };
  const renderer: Renderer = async (request, steps) => {
    const reply = drawn;
    drawn = undefined;
    return reply ?? loaders.renderer(request, steps);
  };
  return { ...loaders, renderer };
}

limitHeapGrowth();
// Without the parent, nothing holds the lock.
process.once('disconnect', () => process.exit());
process.once('message', async (check: LargeCheck) => {
  const { kind, folder } = check.store;
  const store = kind === 'list' ? listCheckStore(storeAt(folder)) : handOverCheckStore(kind, folder);
  const options = {
    ...check.options,
    store,
    signal: new AbortController().signal,
  };
  const browser = openBrowser();
  const result = await checkListed(check.listed, loadersOf(check, browser), options);
  await browser.close();
  process.send?.(result, () => process.exit());
});
