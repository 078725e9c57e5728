import pLimit from 'p-limit';
import browser from 'webextension-polyfill';
import { pause } from '../../../shared/pause.ts';

type Rule = browser.DeclarativeNetRequest.Rule;

const SCRIPT = 'draw-hidden';
const tabsAtOnce = pLimit(2);
const { declarativeNetRequest: rules, scripting, tabs } = browser;

/** The browser notes which extension muted a tab, so that mark outlives a background that was killed. */
export function isOwnTab({ mutedInfo }: browser.Tabs.Tab): boolean {
  return mutedInfo?.extensionId === browser.runtime.id;
}

async function clearLeftovers(): Promise<void> {
  await tabs.remove((await tabs.query({ muted: true })).filter(isOwnTab).flatMap(({ id }) => id ?? []));
  await rules.updateSessionRules({ removeRuleIds: (await rules.getSessionRules()).map(({ id }) => id) });
  const ids = (await scripting.getRegisteredContentScripts()).map(({ id }) => id).filter((id) => id.startsWith(SCRIPT));
  if (ids.length > 0) await scripting.unregisterContentScripts({ ids });
}

const cleared = clearLeftovers().catch(console.warn);

/** For one tab and one origin. A browser matches it anew at each redirect, so the headers follow none elsewhere. */
function headerRule(tabId: number, origin: string, headers: Readonly<Record<string, string>>): Rule {
  // A copy from the browser's cache would hide a change.
  const all = Object.entries({ 'cache-control': 'max-age=0', ...headers });
  return {
    id: tabId,
    // Without a list of types, the page itself would be left out.
    condition: { tabIds: [tabId], urlFilter: `|${origin}/`, excludedResourceTypes: ['ping'] },
    action: {
      type: 'modifyHeaders',
      requestHeaders: all.map(([header, value]) => ({ header, value, operation: 'set' })),
    },
  };
}

/** Opens `url` in a muted background tab for as long as `work` takes. Its requests to that origin carry `headers`. */
export async function inOwnTab<Result>(
  url: string,
  headers: Readonly<Record<string, string>>,
  work: (tabId: number) => Promise<Result>,
): Promise<Result> {
  const { protocol, hostname, origin } = new URL(url);
  await cleared;
  return tabsAtOnce(async () => {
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
        persistAcrossSessions: false,
      },
    ]);
    // Empty at first, since its rule must be in place before its first request.
    const tabId = (await tabs.create({ url: 'about:blank', active: false })).id as number;
    try {
      await tabs.update(tabId, { muted: true });
      await rules.updateSessionRules({ addRules: [headerRule(tabId, origin, headers)] });
      while ((await tabs.get(tabId)).status === 'loading') await pause(20);
      await tabs.update(tabId, { url });
      return await work(tabId);
    } finally {
      await Promise.allSettled([
        tabs.remove(tabId),
        rules.updateSessionRules({ removeRuleIds: [tabId] }),
        scripting.unregisterContentScripts({ ids: [id] }),
      ]);
    }
  });
}
