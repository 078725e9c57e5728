import browser from 'webextension-polyfill';
import { namesCommand, spellCommands } from '../../../shared/text/command.ts';
import { openApp } from '../../messages/open-app.ts';
import { callHost } from '../host/port.ts';

/** A click opens the app at `route`. A later notification for the same route replaces this one. */
export async function notify(route: string, title: string, message: string): Promise<void> {
  const iconUrl = browser.runtime.getURL('icons/128.png');
  const typed = namesCommand(message) ? await callHost('host.command', {}).catch(() => undefined) : undefined;
  await browser.notifications.create(route, { type: 'basic', iconUrl, title, message: spellCommands(message, typed) });
}

browser.notifications.onClicked.addListener(async (route) => {
  await openApp(route);
  await browser.notifications.clear(route);
});
