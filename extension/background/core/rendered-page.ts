import pLimit from 'p-limit';
import browser from 'webextension-polyfill';
import { LIMITS } from '../../../shared/limits.ts';
import type { Fetcher } from '../../../shared/net/fetcher.ts';
import type { Snapshot } from '../../../shared/page/snapshot.ts';
import { formatDuration, SECOND } from '../../../shared/text/duration.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { hasSiteAccess } from '../../messages/site-access.ts';
import { copyPage, type Drawing, drawingState, type TabContent } from './in-tab.ts';

/** Longer than a hidden tab's timers are held back. */
const QUIET_MS = 1.5 * SECOND;
const DRAWING_MS = 20 * SECOND;
const SCRIPT = 'draw-hidden';
const tabsAtOnce = pLimit(2);

export interface RenderedPage extends Snapshot {
  readonly status: number;
}

async function inTab<Result>(tabId: number, func: () => Result, world?: 'MAIN'): Promise<Result> {
  const [frame] = await browser.scripting.executeScript({ target: { tabId }, func, world, injectImmediately: true });
  if (!frame?.result) throw new Trouble('unreadable-tab', 'The browser did not let Sitewake read that tab.');
  return frame.result as Result;
}

/** A tab's page as the user sees it. */
export async function readTab(tabId: number): Promise<RenderedPage> {
  const { text, type, url, status }: TabContent = await inTab(tabId, copyPage);
  return { bytes: new TextEncoder().encode(text), contentType: `${type}; charset=utf-8`, url, status };
}

/** The browser notes which extension muted a tab, so that mark outlives a background that was killed. */
async function clearLeftovers(): Promise<void> {
  const muted = await browser.tabs.query({ muted: true });
  const ours = muted.filter(({ mutedInfo }) => mutedInfo?.extensionId === browser.runtime.id);
  await browser.tabs.remove(ours.flatMap(({ id }) => id ?? []));
  const ids = (await browser.scripting.getRegisteredContentScripts()).map(({ id }) => id);
  const stale = ids.filter((id) => id.startsWith(SCRIPT));
  if (stale.length > 0) await browser.scripting.unregisterContentScripts({ ids: stale });
}

const cleared = clearLeftovers().catch(console.warn);

async function untilDrawn(tabId: number, host: string, signal?: AbortSignal): Promise<void> {
  const began = Date.now();
  let last: Drawing | undefined;
  let quietSince = began;
  let unreadable = 0;
  while (Date.now() - quietSince < QUIET_MS && !(last && Date.now() - began > DRAWING_MS)) {
    signal?.throwIfAborted();
    if (Date.now() - began > LIMITS.silenceMs) {
      throw new Trouble('timeout', `${host} did not load within ${formatDuration(LIMITS.silenceMs)}.`);
    }
    const pause = (ms: number): Promise<undefined> => new Promise((done) => setTimeout(() => done(undefined), ms));
    await pause(200);
    // A page that is stuck in a script never answers.
    const now = await Promise.race([inTab(tabId, drawingState, 'MAIN').catch(() => null), pause(5 * SECOND)]);
    if (!now || now.busy || now.progress !== last?.progress) quietSince = Date.now();
    last = now ?? undefined;
    const tab = await browser.tabs.get(tabId).catch(() => {
      throw new Trouble('tab-closed', `The tab in which ${host} was being read was closed.`);
    });
    unreadable = now === null && tab.status === 'complete' ? unreadable + 1 : 0;
    if (unreadable < 5) continue;
    throw tab.url
      ? new Trouble('unreachable', `Could not load ${host}.`)
      : new Trouble('redirect-blocked', `${host} redirects to a site that Sitewake cannot reach or may not read.`);
  }
}

/** Lets a page's JavaScript draw it in a background tab, which is closed again. It fails as `browserFetcher` does. */
export async function renderPage(url: string, signal?: AbortSignal): Promise<RenderedPage> {
  const { protocol, host, hostname } = new URL(url);
  if (!(await hasSiteAccess(url))) throw new Trouble('no-access', `Sitewake has no permission for ${hostname}.`);
  await cleared;
  return tabsAtOnce(async () => {
    const id = `${SCRIPT}-${crypto.randomUUID()}`;
    // Wakes a background that was killed meanwhile, which then closes the tab.
    await browser.alarms.create(SCRIPT, { delayInMinutes: 1 });
    await browser.scripting.registerContentScripts([
      {
        id,
        js: [`content/${SCRIPT}.js`],
        matches: [`${protocol}//${hostname}/*`],
        runAt: 'document_start',
        world: 'MAIN',
        persistAcrossSessions: false,
      },
    ]);
    let tabId: number | undefined;
    try {
      tabId = (await browser.tabs.create({ url, active: false })).id as number;
      await browser.tabs.update(tabId, { muted: true });
      await untilDrawn(tabId, host, signal);
      return await readTab(tabId);
    } finally {
      if (tabId !== undefined) await browser.tabs.remove(tabId).catch(() => undefined);
      await browser.scripting.unregisterContentScripts({ ids: [id] });
    }
  });
}

/** `renderPage` for code that takes a Fetcher. The tab has the user's session, and sends no headers or login of ours. */
export const renderingFetcher: Fetcher = async ({ url, signal }) => {
  const page = await renderPage(url, signal);
  return {
    url: page.url,
    status: page.status,
    header: (name) => (name === 'content-type' ? page.contentType : undefined),
    body: (async function* (): AsyncIterable<Uint8Array> {
      yield page.bytes;
    })(),
    discard: () => undefined,
  };
};
