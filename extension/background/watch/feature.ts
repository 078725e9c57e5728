import browser from 'webextension-polyfill';
import { isWebUrl } from '../../../shared/net/address.ts';
import { openApp } from '../../messages/open-app.ts';
import { askSiteAccess, hasSiteAccess } from '../../messages/site-access.ts';
import { onAnnounce } from '../../storage/announce.ts';
import { database } from '../../storage/database.ts';
import { WATCHES, writeEach } from '../../storage/watch/histories.ts';
import { welcomed } from '../../storage/watch/settings.ts';
import { putWatch } from '../../storage/watch/watches.ts';
import { addScheduledTask, withKeepAlive } from '../core/alarm.ts';
import { addMenuItem } from '../core/menus.ts';
import { isOwnTab } from '../core/own-tab.ts';
import { serve } from '../core/serve.ts';
import { type PageToWatch, watchPageAndNotify } from './add.ts';
import { showBadge } from './follow-up/notifications.ts';
import { scheduleMethods, startHandingOver } from './hand-over/reconcile.ts';
import { watchMethods } from './methods.ts';
import { pickRegions, regionMethods } from './regions.ts';
import { schedules } from './schedules.ts';
import { onVisit } from './visits.ts';

serve('watch', watchMethods);
serve('watch-regions', regionMethods, { toContentScripts: true });
serve('schedule', scheduleMethods);
schedules.forEach(addScheduledTask);
startHandingOver();

onAnnounce(WATCHES, showBadge);
showBadge().catch(console.warn);

function pageIn({ id, url, title }: Partial<browser.Tabs.Tab> = {}): (PageToWatch & { tabId: number }) | undefined {
  return id !== undefined && url ? { tabId: id, url, title } : undefined;
}

async function withAccess<Page extends PageToWatch>(
  page: Page | undefined,
  act: (page: Page) => unknown,
): Promise<void> {
  if (!page || !isWebUrl(page.url)) return;
  // Firefox cannot show its prompt for a shortcut. The popup's button can ask.
  if (await askSiteAccess([page.url]).catch(() => browser.action.openPopup())) await act(page);
}

addMenuItem('watch-page', 'Watch this page', ['page'], (_, tab) => withAccess(pageIn(tab), watchPageAndNotify));
addMenuItem('watch-part', 'Watch part of this page…', ['page', 'selection'], (_, tab) =>
  withAccess(pageIn(tab), (page) => pickRegions(page.tabId, { page })),
);
addMenuItem('watch-link', 'Watch the linked page', ['link'], ({ linkUrl = '' }) =>
  withAccess({ url: linkUrl }, watchPageAndNotify),
);

browser.commands.onCommand.addListener((command, tab) => {
  if (command === 'watch-page') void withAccess(pageIn(tab), watchPageAndNotify);
  if (command === 'open-changes') void openApp('changes');
});

// A tab's address is visible only on the sites that the user has allowed.
browser.tabs.onUpdated.addListener((tabId, change, tab) => {
  const { url = '', incognito } = tab;
  if (change.status !== 'complete' || !isWebUrl(url) || incognito || isOwnTab(tab)) return;
  withKeepAlive(() => onVisit(tabId, url)).catch(console.warn);
});

browser.permissions.onAdded.addListener(async () => {
  const refused = (await (await database()).getAll('watches')).filter((row) => row.state.failure?.code === 'no-access');
  const allowed = await Promise.all(refused.map(({ watch }) => hasSiteAccess(watch.url)));
  const ids = refused.filter((_, index) => allowed[index]).map(({ id }) => id);
  await writeEach(ids, async (tx, id) => {
    const row = await tx.objectStore('watches').get(id);
    if (row) await putWatch(tx, row, 0);
  });
});

browser.runtime.onInstalled.addListener(async () => {
  if (await welcomed.get()) return;
  await welcomed.set(true);
  await openApp('welcome');
});
