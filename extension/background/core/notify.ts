import browser from 'webextension-polyfill';
import { openApp } from '../../messages/open-app.ts';

/** A click opens the app at `route`. A later notification for the same route replaces this one. */
export async function notify(route: string, title: string, message: string): Promise<void> {
  const iconUrl = browser.runtime.getURL('icons/128.png');
  await browser.notifications.create(route, { type: 'basic', iconUrl, title, message });
}

browser.notifications.onClicked.addListener(async (route) => {
  await openApp(route);
  await browser.notifications.clear(route);
});
