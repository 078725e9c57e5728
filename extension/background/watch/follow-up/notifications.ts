import browser from 'webextension-polyfill';
import { headlineOf } from '../../../../shared/delivery/alert-text.ts';
import { SECOND } from '../../../../shared/text/duration.ts';
import { count } from '../../../../shared/text/format.ts';
import type { CheckOutcome } from '../../../../shared/watch/check/outcome.ts';
import type { WatchRow } from '../../../storage/tables/watches.ts';
import { countUnread } from '../../../storage/watch/histories.ts';
import { changeNotifications } from '../../../storage/watch/settings.ts';
import { getWatch } from '../../../storage/watch/watches.ts';
import { notify } from '../../core/notify.ts';

/** Gives the notification's id, if the watch got one of its own. */
export type Notifier = (
  screen: 'changes' | 'watches',
  id: string,
  title: string,
  text: string,
) => Promise<string | undefined>;

export const notifyNow: Notifier = (screen, id, title, text) =>
  notify(`${screen}/${id}`, title, text).then(() => `${screen}/${id}`);

const MAX_SEPARATE = 4;
const BURST_MS = 10 * SECOND;
const bursts = { changes: { size: 0, until: 0, waiting: false }, watches: { size: 0, until: 0, waiting: false } };

/**
 * Many pages may change at once, as after the computer wakes. After a few notifications in a row, one counts the rest.
 */
export const notifyBatched: Notifier = async (screen, id, title, text) => {
  const burst = bursts[screen];
  burst.size = Date.now() < burst.until ? burst.size + 1 : 1;
  burst.until = Date.now() + BURST_MS;
  if (burst.size <= MAX_SEPARATE) return notifyNow(screen, id, title, text);
  if (burst.waiting) return undefined;
  burst.waiting = true;
  setTimeout(() => {
    burst.waiting = false;
    const more = burst.size - MAX_SEPARATE;
    const headline =
      screen === 'changes' ? count(more, 'more change') : `News of ${count(more, 'more watch', 'more watches')}`;
    notify(screen, headline, title).catch(console.warn);
  }, 2 * SECOND);
  return undefined;
};

export async function notifyOutcome(
  { id, watch }: WatchRow,
  { alerts, state, summary }: Pick<CheckOutcome, 'alerts' | 'state'> & { readonly summary?: string },
  notifier: Notifier,
): Promise<void> {
  const headline = (kind: CheckOutcome['alerts'][number]): string => headlineOf({ ...watch, kind, at: 0 });
  if (alerts.includes('recovered')) await notifier('watches', id, headline('recovered'), 'Checks work again.');
  if (alerts.includes('failed')) {
    const shown = await notifier('watches', id, headline('failed'), state.failure?.message ?? '');
    // Firefox has no buttons on notifications. There, a click leads to the one in Watches.
    if (shown && state.failure?.code === 'signed-out' && import.meta.env.MODE !== 'firefox') {
      await chrome.notifications.update(shown, { buttons: [{ title: 'Sign in' }] });
    }
  }
  if (summary !== undefined && (await changeNotifications.get())) {
    await notifier('changes', id, headline('changed'), summary);
  }
}

export async function showBadge(): Promise<void> {
  const unread = await countUnread();
  await browser.action.setBadgeBackgroundColor({ color: '#c2410c' });
  await browser.action.setBadgeText({ text: unread > 999 ? '999+' : String(unread || '') });
}

browser.notifications.onButtonClicked?.addListener(async (route) => {
  const row = await getWatch(route.replace('watches/', ''));
  if (row) await browser.tabs.create({ url: row.watch.url });
});
