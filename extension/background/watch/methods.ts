import type { Webhook } from '../../../shared/delivery/message.ts';
import { sendWebhook } from '../../../shared/delivery/webhook.ts';
import type { CheckStatus } from '../../../shared/watch/check/outcome.ts';
import { checkSelectorsFully } from '../../../shared/watch/selector.ts';
import { watchAddress } from '../../storage/watch/watches.ts';
import { withKeepAlive } from '../core/alarm.ts';
import { addPages, type NewWatchOptions, type PageToWatch, watchPageAndNotify } from './add.ts';
import { fetchJson } from './json-fields.ts';
import { previewReading, priceInTab } from './readings.ts';
import { openAndPickRegions, pickRegions } from './regions.ts';
import { awaitChecks, startChecks, stopChecks } from './run/bulk-checks.ts';
import { checkNow } from './run/check.ts';
import { post } from './schedules.ts';
import { summarizeAgain } from './summaries.ts';

interface OnePage<Page> {
  readonly page: PageToWatch & Page;
  readonly choices?: NewWatchOptions;
}

export const watchMethods = {
  /** Adds the pages that are not yet watched. The alarm runs their first checks. */
  async add({ pages }: { pages: readonly PageToWatch[] }): Promise<{ added: number }> {
    return { added: (await addPages(pages, {})).length };
  },
  watchPage: ({ page, choices }: OnePage<{ tabId?: number }>): Promise<string> => watchPageAndNotify(page, choices),
  pickInTab: (picking: OnePage<{ tabId: number }>): Promise<void> => pickRegions(picking.page.tabId, picking),
  openAndPick: openAndPickRegions,
  priceInTab,
  previewReading,
  fetchJson,
  check: (id: string): Promise<CheckStatus | undefined> => withKeepAlive(() => checkNow(id)),
  accept: (id: string): Promise<CheckStatus | undefined> => withKeepAlive(() => checkNow(id, { accept: true })),
  startChecks,
  awaitChecks,
  stopChecks,
  /** Throws for the first that the comparison cannot use. */
  checkSelectors: checkSelectorsFully,
  testWebhook: ({ to, name, url }: { to: Webhook; name: string; url: string }): Promise<void> =>
    sendWebhook(post, to, { kind: 'changed', name: `Test: ${name}`, url: watchAddress(url), at: Date.now() }),
  rulesChanged: (id: string): Promise<void> => withKeepAlive(() => summarizeAgain(id)),
};
