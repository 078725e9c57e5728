import browser from 'webextension-polyfill';
import { isWebUrl } from '../../../shared/net/address.ts';
import { pause } from '../../../shared/pause.ts';
import { displayName, type LinkToStash } from '../../../shared/stash/stash.ts';
import { messageOf } from '../../../shared/trouble.ts';
import { evaluateInTab, linksInTab } from '../../messages/evaluate-in-tab.ts';
import { type AddedLinks, addToStash, type StashChoice } from '../../storage/stashes.ts';
import { addMenuItem } from '../core/menus.ts';
import { notify } from '../core/notify.ts';
import { isOwnTab } from '../core/own-tab.ts';
import { serve } from '../core/serve.ts';

async function linkOfTab({ id, url = '', title, discarded }: browser.Tabs.Tab): Promise<LinkToStash> {
  // A frozen or busy tab never answers, and its links are not worth the wait.
  const timeout = pause(1500).then(() => undefined);
  return { url, title, links: discarded ? [] : await Promise.race([linksInTab(id), timeout]) };
}

/** Menus and shortcuts have no screen, so a notification says where it went. */
async function stashAndNotify(newLink: LinkToStash): Promise<void> {
  try {
    const { stash, urls } = await addToStash({}, [newLink]);
    await notify(
      `stashes/${stash.id}`,
      `${urls.length > 0 ? 'Added to' : 'Already in'} ${stash.name}`,
      displayName(newLink),
    );
  } catch (error) {
    await notify('stashes', 'Not stashed', messageOf(error));
  }
}

async function stashTab(tab: browser.Tabs.Tab | undefined): Promise<void> {
  if (tab && isWebUrl(tab.url ?? '')) await stashAndNotify(await linkOfTab(tab));
}

addMenuItem('stash-page', 'Stash this page', ['page'], (_info, tab) => stashTab(tab));

addMenuItem('stash-link', 'Stash this link', ['link'], async ({ linkUrl = '', linkText }, tab) => {
  // Only Firefox passes the link's text.
  const title =
    linkText ??
    (await evaluateInTab(tab?.id, (url) => [...document.links].find(({ href }) => href === url)?.textContent, linkUrl));
  await stashAndNotify({ url: linkUrl, title });
});

browser.commands.onCommand.addListener((command, tab) => (command === 'stash-page' ? stashTab(tab) : undefined));

export const stashMethods = {
  /** Needs the `tabs` permission. Private windows are left out, and the tabs in which pages are being checked. */
  async addOpenTabs(choice: StashChoice): Promise<AddedLinks> {
    const tabs = (await browser.tabs.query({})).filter(
      (tab) => isWebUrl(tab.url ?? '') && !tab.incognito && !isOwnTab(tab),
    );
    return addToStash(choice, await Promise.all(tabs.map(linkOfTab)));
  },
};

serve('stash', stashMethods);
