import browser from 'webextension-polyfill';
import { MINUTE } from '../../../shared/text/duration.ts';
import { evaluateInTab } from '../../messages/evaluate-in-tab.ts';

/** Starts the key under which an open check is noted. Unlike a tab's muting, that outlasts the browser. */
const NOTE = 'check tab ';
/** The browser restores a tab's session storage with it, so this tells a check's tab from the user's own. */
const MARK = 'sitewake-check';
const { storage, tabs } = browser;

/** Notes a check's tab for as long as `work` takes, in case the browser is closed meanwhile. */
export async function withTabNoted<Value>(url: string, work: () => Promise<Value>): Promise<Value> {
  const key = NOTE + crypto.randomUUID();
  await storage.local.set({ [key]: new URL(url).origin });
  try {
    return await work();
  } finally {
    await storage.local.remove(key);
  }
}

/** Call it for each page that a check's tab loads. */
export async function markTab(tabId: number): Promise<void> {
  await evaluateInTab(tabId, (mark) => sessionStorage.setItem(mark, '1'), MARK);
}

/** Closes the tabs of checks that the last session left open, as the browser restores them. */
export async function closeRestoredTabs(): Promise<void> {
  const notes = Object.entries(await storage.local.get()).filter(([key]) => key.startsWith(NOTE));
  if (notes.length === 0) return;
  const origins = notes.map(([, origin]) => origin);
  async function closeIfMarked({ id, url = '', status, discarded, mutedInfo }: browser.Tabs.Tab): Promise<void> {
    // A tab that is muted belongs to a check of this session.
    if (id === undefined || mutedInfo?.muted || !origins.includes(URL.parse(url)?.origin)) return;
    // A restored tab is not loaded until it is looked at.
    if (discarded || status === 'unloaded') await tabs.reload(id);
    else if (await evaluateInTab(id, (mark) => sessionStorage.getItem(mark), MARK)) await tabs.remove(id);
  }
  const look = (tab: browser.Tabs.Tab): Promise<void> => closeIfMarked(tab).catch(console.warn);
  const onUpdated = (_id: number, _change: unknown, tab: browser.Tabs.Tab): void => void look(tab);
  tabs.onUpdated.addListener(onUpdated);
  setTimeout(() => tabs.onUpdated.removeListener(onUpdated), MINUTE);
  await storage.local.remove(notes.map(([key]) => key));
  for (const tab of await tabs.query({})) void look(tab);
}
