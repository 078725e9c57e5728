import browser from 'webextension-polyfill';
import { headlineOf } from '../../../shared/delivery/wording.ts';
import { summarize } from '../../../shared/diff/summary.ts';
import { SECOND } from '../../../shared/text/duration.ts';
import { count } from '../../../shared/text/format.ts';
import type { Outcome } from '../../../shared/watch/outcome.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { countUnread } from '../../storage/watch/histories.ts';
import { changeNotifications } from '../../storage/watch/settings.ts';
import { getWatch } from '../../storage/watch/watches.ts';
import { notify } from '../core/notify.ts';

/** After a night's sleep many pages have news. Past this many in a row, one notification stands for the rest. */
const ONE_BY_ONE = 4;
const BURST_MS = 10 * SECOND;
const bursts = { changes: { size: 0, until: 0 }, watches: { size: 0, until: 0 } };

/** Gives the notification's id, if the watch got one of its own. */
async function tell(screen: keyof typeof bursts, id: string, title: string, text: string): Promise<string | undefined> {
  const burst = bursts[screen];
  burst.size = Date.now() < burst.until ? burst.size + 1 : 1;
  burst.until = Date.now() + BURST_MS;
  const more = burst.size - ONE_BY_ONE;
  if (more <= 0) return notify(`${screen}/${id}`, title, text).then(() => `${screen}/${id}`);
  const headline =
    screen === 'changes' ? count(more, 'more change') : `News of ${count(more, 'more watch', 'more watches')}`;
  await notify(screen, headline, title);
  return undefined;
}

export async function tellOf({ id, watch }: WatchRow, { alerts, state, comparison, status }: Outcome): Promise<void> {
  const headline = (kind: Outcome['alerts'][number]): string => headlineOf({ ...watch, kind, at: 0 });
  if (alerts.includes('recovered')) await tell('watches', id, headline('recovered'), 'Checks work again.');
  if (alerts.includes('failed')) {
    const shown = await tell('watches', id, headline('failed'), state.failure?.message ?? '');
    // Firefox has no buttons on notifications. There, a click leads to the one in Watches.
    if (shown && state.failure?.code === 'signed-out' && import.meta.env.MODE !== 'firefox') {
      await chrome.notifications.update(shown, { buttons: [{ title: 'Sign in' }] });
    }
  }
  if (status === 'changed' && comparison && (await changeNotifications.get())) {
    await tell('changes', id, headline('changed'), summarize(comparison.changes));
  }
}

export async function tellOfRestlessParts({ id, watch }: WatchRow): Promise<void> {
  await tell('watches', id, `Parts of ${watch.name} change all the time`, 'Choose whether to ignore them.');
}

/** For when no popup is there to say so. */
export async function tellOfNewWatch({ id, watch }: WatchRow): Promise<void> {
  await notify(`watches/${id}`, `Watching ${watch.name}`, 'Checks run while this browser is open.');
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
