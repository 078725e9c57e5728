import browser from 'webextension-polyfill';
import { openApp } from '../../messages/open-app.ts';
import { onAnnounce } from '../../storage/announce.ts';
import { shoutBanner } from '../../storage/stalker-settings.ts';
import { serve } from '../core/serve.ts';
import { onFirstStart } from '../core/start.ts';

export const stalkerMethods = {
  map: ({ url }: { url: string }): Promise<void> => openApp(`stalker/${encodeURIComponent(url)}`),
};
serve('stalker', stalkerMethods);

const dismissalKey = (text: string, { url = '' }: browser.Runtime.MessageSender): string =>
  `shout ${URL.parse(url)?.origin} ${String(text).slice(0, 100)}`;

/** A shout that was dismissed stays away from its site until the browser closes. */
export const shoutMethods = {
  async isDismissed(text: string, sender: browser.Runtime.MessageSender): Promise<boolean> {
    const key = dismissalKey(text, sender);
    return key in (await browser.storage.session.get(key));
  },
  dismiss: (text: string, sender: browser.Runtime.MessageSender): Promise<void> =>
    browser.storage.session.set({ [dismissalKey(text, sender)]: true }),
};
serve('shout', shoutMethods, { toContentScripts: true });

/** The banner's script runs on exactly the sites that the user has given access to. */
function registerBanner(): Promise<void> {
  return navigator.locks.request('shout', async () => {
    const { origins = [] } = await browser.permissions.getAll();
    const matches = (await shoutBanner.get()) ? origins.toSorted() : [];
    const [registered] = await browser.scripting.getRegisteredContentScripts({ ids: ['shout'] });
    if (matches.join() === (registered?.matches ?? []).toSorted().join()) return;
    if (registered) await browser.scripting.unregisterContentScripts({ ids: ['shout'] });
    if (matches.length > 0)
      await browser.scripting.registerContentScripts([{ id: 'shout', matches, js: ['content/shout.js'] }]);
  });
}

browser.permissions.onAdded.addListener(registerBanner);
browser.permissions.onRemoved.addListener(registerBanner);
onFirstStart(registerBanner);
onAnnounce('settings', registerBanner);
