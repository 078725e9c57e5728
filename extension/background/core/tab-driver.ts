import browser from 'webextension-polyfill';
import type { Snapshot } from '../../../shared/html/snapshot.ts';
import type { Fetcher, PageRequest, Reply } from '../../../shared/net/fetcher.ts';
import type { BrowserDriver, BrowserPage, LoadState } from '../../../shared/render/driver.ts';
import { renderPage } from '../../../shared/render/render-page.ts';
import { snapshotPage, withoutAdditions } from '../../../shared/render/snapshot-page.ts';
import { codeOf, Trouble } from '../../../shared/trouble.ts';
import { inOwnTab } from './own-tab.ts';
import { sessionFetcher } from './session-fetcher.ts';

export function pageInTab(tabId: number): BrowserPage {
  const target = { tabId };
  return {
    async evaluate<Value, Argument>(
      func: (argument: Argument) => unknown,
      world?: 'MAIN',
      argument?: Argument,
    ): Promise<Value> {
      const script = { func: func as () => unknown, args: argument === undefined ? [] : [argument] };
      const [frame] = await browser.scripting.executeScript({ target, ...script, world, injectImmediately: true });
      if (!frame?.result) throw new Trouble('unreadable-tab', 'The browser did not let Sitewake read that tab.');
      return frame.result as Value;
    },
    async evaluateInFrames<Value>(func: () => Value): Promise<Awaited<Value>[]> {
      const everywhere = { target: { tabId, allFrames: true }, world: 'MAIN', injectImmediately: true } as const;
      const frames = await browser.scripting.executeScript({ ...everywhere, func }).catch(() => []);
      return frames.flatMap(({ frameId, result }) => (frameId !== 0 && result ? [result as Awaited<Value>] : []));
    },
    async loadState(): Promise<LoadState> {
      const tab = await browser.tabs.get(tabId).catch(() => undefined);
      if (!tab) return 'closed';
      if (tab.status !== 'complete') return tab.status === 'unloaded' ? 'crashed' : 'loading';
      // The browser hides the address of a site that the extension has no access to.
      return tab.url ? 'loaded' : 'forbidden';
    },
  };
}

const tabDriver: BrowserDriver = (url, headers, work) => inOwnTab(url, headers, (tabId) => work(pageInTab(tabId)));

/** The page in one of the user's own tabs, without its frames. */
export const readTab = async (tabId: number): Promise<Snapshot & { status: number }> =>
  withoutAdditions(await snapshotPage(pageInTab(tabId)));

/** The reply, if it asks for a password. In a tab, the browser's dialog for that would wait for ever. */
async function passwordChallenge(request: PageRequest): Promise<Reply | undefined> {
  const reply = await sessionFetcher(request).catch((error) => {
    // A tab may get through where a fetch does not.
    if (codeOf(error) === 'no-access') throw error;
  });
  if (reply?.status === 401 && reply.header('www-authenticate')) return reply;
  reply?.discard();
  return undefined;
}

/** Renders a page in a background tab. An inherited login is sent only to a site that asks for one. */
const renderingFetcher: Fetcher = async (request) => {
  const challenge = await passwordChallenge(request);
  if (challenge) return challenge;
  if (!request.login?.inherited) return renderPage(tabDriver, request);
  const anonymous = { ...request, login: undefined };
  const asksForLogin = await passwordChallenge(anonymous);
  asksForLogin?.discard();
  return renderPage(tabDriver, asksForLogin ? request : anonymous);
};

export function fetcherFor({ rendered }: { readonly rendered?: boolean }): Fetcher {
  return rendered ? renderingFetcher : sessionFetcher;
}
