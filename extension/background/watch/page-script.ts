import browser from 'webextension-polyfill';
import { untilUnchanged } from '../../../shared/render/settle.ts';
import { pageInTab } from '../core/tab-driver.ts';

/**
 * Injects `content/NAME.js`, and calls the function that it passed to `offer` (content/entry.ts). With `url`, nothing is
 * done in a tab that has gone elsewhere.
 */
export async function runInPage(tabId: number, name: string, input: unknown, url?: string): Promise<void> {
  const target = { tabId };
  await browser.scripting.executeScript({ target, files: [`/content/${name}.js`] });
  if (url && (await browser.tabs.get(tabId)).url !== url) return;
  const func = (key: string, json: string): void => Reflect.get(globalThis, key)?.(JSON.parse(json));
  await browser.scripting.executeScript({ target, func, args: [`sitewake ${name}`, JSON.stringify(input)] });
}

/** Waits until a tab that the user is looking at has stopped filling. */
export const untilSettled = (tabId: number): Promise<void> => untilUnchanged(pageInTab(tabId));
