import browser from 'webextension-polyfill';
import type { Snapshot } from '../../../shared/html/snapshot.ts';
import { LIMITS } from '../../../shared/limits.ts';
import {
  basicAuthorization,
  type Fetcher,
  type PageRequest,
  type Reply,
  replyWith,
} from '../../../shared/net/fetcher.ts';
import { pause } from '../../../shared/pause.ts';
import { copyPage, type Drawing, drawingState, type TabContent } from '../../../shared/render/in-page.ts';
import { formatDuration, SECOND } from '../../../shared/text/duration.ts';
import { codeOf, Trouble } from '../../../shared/trouble.ts';
import { inOwnTab } from './own-tab.ts';
import { sessionFetcher } from './session-fetcher.ts';

/** Longer than a hidden tab's timers are held back. */
const QUIET_MS = 1.5 * SECOND;
const DRAWING_MS = 20 * SECOND;

interface RenderedPage extends Snapshot {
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
    await pause(200);
    // A page that is stuck in a script never answers.
    const now = await Promise.race([inTab(tabId, drawingState, 'MAIN').catch(() => null), pause(5 * SECOND)]);
    if (!now || now.busy || now.progress !== last?.progress) quietSince = Date.now();
    last = now ?? undefined;
    const tab = await browser.tabs.get(tabId).catch(() => {
      throw new Trouble('tab-closed', `The tab in which ${host} was being read was closed.`);
    });
    if (tab.status === 'unloaded') throw new Trouble('tab-closed', `The tab in which ${host} was being read crashed.`);
    unreadable = now === null && tab.status === 'complete' ? unreadable + 1 : 0;
    if (unreadable < 5) continue;
    throw tab.url
      ? new Trouble('unreachable', `Could not load ${host}.`)
      : new Trouble('redirect-blocked', `${host} redirects to a site that Sitewake cannot reach or may not read.`);
  }
}

/** The reply, if it asks for a password. In a tab, the browser's dialog for that would wait for ever. */
async function passwordDemand(request: PageRequest): Promise<Reply | undefined> {
  const reply = await sessionFetcher(request).catch((error) => {
    // A tab may get through where a fetch does not.
    if (codeOf(error) === 'no-access') throw error;
  });
  if (reply?.status === 401 && reply.header('www-authenticate')) return reply;
  reply?.discard();
  return undefined;
}

/** Lets a page's JavaScript draw it in a background tab, which is closed again. It fails as `browserFetcher` does. */
export const renderingFetcher: Fetcher = async (request) => {
  const { url, signal } = request;
  const demand = await passwordDemand(request);
  if (demand) return demand;
  let { login } = request;
  if (login?.inherited) {
    const bare = await passwordDemand({ ...request, login: undefined });
    bare?.discard();
    if (!bare) login = undefined;
  }
  const headers = { ...request.headers, ...(login && { authorization: basicAuthorization(login) }) };
  const page = await inOwnTab(url, headers, async (tabId) => {
    await untilDrawn(tabId, new URL(url).host, signal);
    return readTab(tabId);
  });
  return { ...replyWith(page.url, page.bytes, page.contentType), status: page.status };
};
