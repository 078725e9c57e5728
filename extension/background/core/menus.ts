import browser from 'webextension-polyfill';
import { onFirstStart } from './start.ts';

type OnClick = (info: browser.Menus.OnClickData, tab?: browser.Tabs.Tab) => unknown;

const items = new Map<string, { title: string; contexts: browser.Menus.ContextType[]; onClick: OnClick }>();

/** An item of the context menu. `onClick` may ask for permissions before its first `await`. */
export function addMenuItem(id: string, title: string, contexts: browser.Menus.ContextType[], onClick: OnClick): void {
  items.set(id, { title, contexts, onClick });
}

onFirstStart(async () => {
  await browser.contextMenus.removeAll();
  const web = ['http://*/*', 'https://*/*'];
  for (const [id, { title, contexts }] of items) {
    browser.contextMenus.create({ id, title, contexts, documentUrlPatterns: web, targetUrlPatterns: web });
  }
});

browser.contextMenus.onClicked.addListener((info, tab) => items.get(String(info.menuItemId))?.onClick(info, tab));
