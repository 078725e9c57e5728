import browser from 'webextension-polyfill';
import { isWebUrl, percentDecoded } from '../../../shared/net/address.ts';
import { loginOf } from '../../../shared/net/fetcher.ts';
import { MINUTE } from '../../../shared/text/duration.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { defaultName } from '../../../shared/watch/new-watch.ts';
import type { Watch, WatchWithSecrets } from '../../../shared/watch/watch.ts';
import { whenChecksRun } from '../../storage/watch/hand-overs.ts';
import { addWatches, findWatch, getWatch, watchAddress } from '../../storage/watch/watches.ts';
import { withKeepAlive } from '../core/alarm.ts';
import { notifyNow } from './follow-up/notifications.ts';
import { checkNow } from './run/check.ts';
import { readWatchedTab, saveVisit } from './visits.ts';

export interface PageToWatch {
  readonly url: string;
  readonly title?: string;
}

export type NewWatchOptions = Pick<Watch, 'intervalMs' | 'rules' | 'tags' | 'track'>;

function entryFor({ url, title }: PageToWatch, choices: NewWatchOptions): WatchWithSecrets {
  const address = watchAddress(url);
  // A tab without a title, as with many PDFs, has its address or its file's name for one.
  const isTitled = title && !`/${percentDecoded(defaultName(url))}`.endsWith(`/${percentDecoded(defaultName(title))}`);
  const name = (isTitled && title.trim()) || defaultName(address);
  return { watch: { ...choices, url: address, name }, secrets: { login: loginOf(new URL(url)) } };
}

/** Pages that are watched already are left out. */
export function addPages(pages: readonly PageToWatch[], choices: NewWatchOptions, dueAt?: number): Promise<string[]> {
  return navigator.locks.request('add-watches', async () => {
    const entries = pages.filter(({ url }) => isWebUrl(url)).map((page) => entryFor(page, choices));
    const distinct = [...new Map(entries.map((entry) => [entry.watch.url, entry])).values()];
    const known = await Promise.all(distinct.map(({ watch }) => findWatch(watch.url)));
    return addWatches(
      distinct.filter((_, index) => !known[index]),
      dueAt,
    );
  });
}

/** Watches one page and takes its first snapshot at once. Gives the watch's id. */
export async function watchPage(
  page: PageToWatch & { tabId?: number },
  choices: NewWatchOptions = {},
): Promise<string> {
  const shown = await readWatchedTab(page.tabId, page.url);
  // The check below is the first. The due time matters only if the background is stopped before it ends.
  const [id] = await addPages([page], choices, Date.now() + MINUTE);
  const row = await findWatch(page.url);
  if (!row) throw new Trouble('bad-url', 'Only web pages can be watched.');
  if (!id) return row.id;
  await withKeepAlive(() => checkNow(id, { shown }));
  if (shown) await saveVisit(id, shown);
  return id;
}

/** `watchPage`, with a notification when no popup is left to show the result. */
export async function watchPageAndNotify(...args: Parameters<typeof watchPage>): Promise<string> {
  const id = await watchPage(...args);
  const [row, popups] = await Promise.all([getWatch(id), browser.runtime.getContexts({ contextTypes: ['POPUP'] })]);
  if (row && !row.state.failure?.alerted && popups.length === 0) {
    const note = row.state.blindSpot ?? (await whenChecksRun(id)).text;
    await notifyNow('watches', id, `Watching ${row.watch.name}`, note);
  }
  return id;
}
