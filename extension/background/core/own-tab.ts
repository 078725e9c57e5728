import pLimit from 'p-limit';
import browser from 'webextension-polyfill';
import { isPrivateUrl, PRIVATE_URL_PATTERNS } from '../../../shared/net/private-address.ts';
import { pause } from '../../../shared/pause.ts';
import { evaluateInTab } from '../../messages/evaluate-in-tab.ts';
import { withRequestHeaders, withRequestsBlocked } from './header-rules.ts';
import { closeRestoredTabs, markTab, withTabNoted } from './restored-tabs.ts';

const SCRIPT = 'draw-hidden';
const LEAVE_MS = 500;
const tabsAtOnce = pLimit(2);
const { scripting, tabs } = browser;

/** The browser records which extension muted a tab, so this works even after the background was killed. */
export function isOwnTab({ mutedInfo }: browser.Tabs.Tab): boolean {
  return mutedInfo?.extensionId === browser.runtime.id;
}

async function clearLeftovers(): Promise<void> {
  await closeRestoredTabs();
  await tabs.remove((await tabs.query({ muted: true })).filter(isOwnTab).flatMap(({ id }) => id ?? []));
  const ids = (await scripting.getRegisteredContentScripts()).map(({ id }) => id).filter((id) => id.startsWith(SCRIPT));
  if (ids.length > 0) await scripting.unregisterContentScripts({ ids });
}

const cleared = clearLeftovers().catch(console.warn);

/** Replaces the page with a blank one, so that "Reopen closed tab" does not bring it back. */
async function leave(tabId: number): Promise<void> {
  const replace = evaluateInTab(tabId, () => location.replace('about:blank'));
  const deadline = Date.now() + LEAVE_MS;
  await Promise.race([replace, pause(LEAVE_MS)]);
  const isOnPage = async (): Promise<unknown> =>
    (await tabs.get(tabId).catch(() => undefined))?.url?.startsWith('http');
  while (Date.now() < deadline && (await isOnPage())) await pause(20);
}

/** Opens `url` in a muted background tab for as long as `work` takes. Its requests to that origin carry `headers`. */
export async function inOwnTab<Value>(
  url: string,
  headers: Readonly<Record<string, string>>,
  work: (tabId: number) => Promise<Value>,
): Promise<Value> {
  const { protocol, hostname, origin } = new URL(url);
  await cleared;
  async function open(): Promise<Value> {
    // Wakes a background that was killed meanwhile, which then closes the tab.
    await browser.alarms.create(SCRIPT, { delayInMinutes: 1 });
    const id = `${SCRIPT}-${crypto.randomUUID()}`;
    await scripting.registerContentScripts([
      {
        id,
        js: [`content/${SCRIPT}.js`],
        matches: [`${protocol}//${hostname}/*`],
        runAt: 'document_start',
        world: 'MAIN',
        allFrames: true,
        persistAcrossSessions: false,
      },
    ]);
    // The tab starts empty, since its header rule must be in place before its first request.
    const tabId = (await tabs.create({ url: 'about:blank', active: false })).id as number;
    const mark = (updated: number): void => void (updated === tabId && markTab(tabId));
    tabs.onUpdated.addListener(mark);
    try {
      await tabs.update(tabId, { muted: true });
      // A browser matches this anew at each redirect, so the headers follow none to another origin. Without a list of
      // types, the page itself would be left out.
      const condition = { tabIds: [tabId], urlFilter: `|${origin}/`, excludedResourceTypes: ['ping' as const] };
      // A copy from the browser's cache would hide a change.
      return await withRequestHeaders(condition, { 'cache-control': 'max-age=0', ...headers }, async () => {
        while ((await tabs.get(tabId)).status === 'loading') await pause(20);
        const refused = isPrivateUrl(url) ? [] : PRIVATE_URL_PATTERNS;
        return withRequestsBlocked(tabId, refused, async () => {
          await tabs.update(tabId, { url });
          return work(tabId);
        });
      });
    } finally {
      tabs.onUpdated.removeListener(mark);
      await leave(tabId);
      await Promise.allSettled([tabs.remove(tabId), scripting.unregisterContentScripts({ ids: [id] })]);
    }
  }
  return tabsAtOnce(() => withTabNoted(url, open));
}
