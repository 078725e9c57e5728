import * as v from 'valibot';
import browser from 'webextension-polyfill';
import { picksOf, withRegions } from '../../../shared/diff/traits/picks.ts';
import { pickSchema } from '../../../shared/diff/traits/traits.ts';
import { validated } from '../../../shared/stored-format.ts';
import { Trouble } from '../../../shared/trouble.ts';
import type { Regions } from '../../../shared/watch/watch.ts';
import { openApp } from '../../messages/open-app.ts';
import { whenChecksRun } from '../../storage/watch/hand-overs.ts';
import { changeWatches, findWatch, getWatch } from '../../storage/watch/watches.ts';
import { withKeepAlive } from '../core/alarm.ts';
import { type NewWatchOptions, type PageToWatch, watchPage } from './add.ts';
import { watchesJson } from './json-fields.ts';
import { runInPage, untilSettled } from './page-script.ts';
import { checkNow } from './run/check.ts';
import { summarizeAgain } from './summaries.ts';
import { mediaTypeInTab, refusePdf } from './tab-content.ts';
import { readWatchedTab } from './visits.ts';

/** The watch for which the picker was opened. Without `id`, the page is not watched yet. */
interface PickerRequest {
  readonly id?: string;
  readonly page: PageToWatch;
  readonly choices?: NewWatchOptions;
}

const selectors = v.pipe(v.array(v.pipe(v.string(), v.maxLength(2000))), v.maxLength(500));
const regionsSchema = v.object({
  only: selectors,
  exclude: selectors,
  picks: v.pipe(v.array(pickSchema), v.maxLength(1000)),
});
const keyOf = (tabId?: number): string => `picking ${tabId}`;

export async function pickRegions(tabId: number, request: PickerRequest): Promise<void> {
  const row = await (request.id ? getWatch(request.id) : findWatch(request.page.url));
  const mediaType = await mediaTypeInTab(tabId, request.page.url);
  refusePdf(mediaType);
  // Browsers show JSON as one text or in a viewer that is closed to extensions, so its fields are picked in the app.
  if (!request.id && (row ? await watchesJson(row.id) : mediaType.endsWith('json'))) {
    return openApp(`watches/${row?.id ?? (await watchPage(request.page, request.choices))}/fields`);
  }
  const { rules = {} } = row?.watch ?? {};
  const { only = [], exclude = [] } = rules;
  await browser.storage.session.set({ [keyOf(tabId)]: { ...request, id: row?.id } });
  await runInPage(tabId, 'pick-regions', { only, exclude, picks: picksOf(rules) } satisfies Regions);
}

export async function openAndPickRegions(id: string): Promise<void> {
  const { url } = (await getWatch(id))?.watch ?? {};
  if (!url) return;
  if (await watchesJson(id)) return openApp(`watches/${id}/fields`);
  const tabId = (await browser.tabs.create({ url })).id as number;
  await withKeepAlive(() => untilSettled(tabId));
  await pickRegions(tabId, { id, page: { url } });
}

/** Called by the picker in the page. It can change only the regions of the watch it was opened for, and only once. */
export const regionMethods = {
  async save(sent: Regions, { tab }: browser.Runtime.MessageSender): Promise<{ problem?: string; note?: string }> {
    const key = keyOf(tab?.id);
    const request = (await browser.storage.session.get(key))[key] as PickerRequest | undefined;
    if (!request) throw new Trouble('refused', 'Open the picker again from Sitewake.');
    const regions = validated(regionsSchema, sent, 'These regions cannot be used');
    await browser.storage.session.remove(key);
    const { page, choices } = request;
    const id = request.id ?? (await watchPage({ ...page, tabId: tab?.id }, { ...choices, rules: regions }));
    if (request.id) {
      await changeWatches([id], ({ rules = {} }) => ({ rules: withRegions(rules, regions) }));
      const shown = await readWatchedTab(tab?.id, page.url);
      await withKeepAlive(() => Promise.all([summarizeAgain(id), checkNow(id, { shown })]));
    }
    return { problem: (await getWatch(id))?.state.failure?.message, note: (await whenChecksRun(id)).text };
  },
};
