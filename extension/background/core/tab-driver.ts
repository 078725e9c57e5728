import browser from 'webextension-polyfill';
import type { Snapshot } from '../../../shared/html/snapshot.ts';
import type { Fetcher } from '../../../shared/net/fetcher.ts';
import type { BrowserDriver, BrowserPage, LoadState } from '../../../shared/render/driver.ts';
import type { Renderer } from '../../../shared/render/render-page.ts';
import { rendererWith } from '../../../shared/render/renderer.ts';
import { snapshotPage, withoutAdditions } from '../../../shared/render/snapshot-page.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { isDrawnWatch } from '../../../shared/watch/state.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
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

/** Draws pages in a background tab, with the user's cookies. */
export const tabRenderer: Renderer = rendererWith(tabDriver, sessionFetcher, { showsDialogs: true });

/** Loads a watch's page in the way that its baseline was read. */
export function fetcherFor({ watch, state }: Pick<WatchRow, 'watch' | 'state'>): Fetcher {
  return isDrawnWatch(watch, state) ? tabRenderer : sessionFetcher;
}
