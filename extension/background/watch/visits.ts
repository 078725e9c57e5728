import { toBase64 } from '@exodus/bytes/base64.js';
import browser from 'webextension-polyfill';
import { selectorsOf } from '../../../shared/diff/rules.ts';
import { HIGHLIGHT_PALETTE } from '../../../shared/diff/show/highlight-style.ts';
import { kindOf } from '../../../shared/html/selector-kind.ts';
import { isHtmlType, type Snapshot } from '../../../shared/html/snapshot.ts';
import { findObstacle } from '../../../shared/obstacles/find-obstacle.ts';
import { isDrawn } from '../../../shared/render/choice.ts';
import { rulesOf } from '../../../shared/watch/ignore-words.ts';
import { isAllowedTime } from '../../../shared/watch/time-windows.ts';
import type { LiveHighlightInput } from '../../../shared/watch/watch.ts';
import { commit, getHistory } from '../../storage/watch/histories.ts';
import { liveHighlights } from '../../storage/watch/settings.ts';
import { findSnapshot, LAST_VISIT, packSnapshot } from '../../storage/watch/snapshots.ts';
import { findWatch, watchAddress } from '../../storage/watch/watches.ts';
import { readTab } from '../core/tab-driver.ts';
import { runInPage, untilSettled } from './page-script.ts';
import { checkNow } from './run/check.ts';

/** The tab's page, unless the user has moved on or it is an error or a login wall. */
export async function readWatchedTab(tabId: number | undefined, url: string): Promise<Snapshot | undefined> {
  const page = tabId === undefined ? undefined : await readTab(tabId).catch(() => undefined);
  if (!page || page.status >= 400 || watchAddress(page.url) !== watchAddress(url)) return undefined;
  return findObstacle(page, { requestedUrl: url }) ? undefined : page;
}

export async function saveVisit(id: string, shown: Snapshot): Promise<void> {
  if (!isHtmlType(shown.contentType) || !(await liveHighlights.get())) return;
  const packed = await packSnapshot(id, LAST_VISIT, shown);
  await commit(async (tx) => {
    const history = await tx.objectStore('histories').get(id);
    if (!history) return;
    await tx.objectStore('snapshots').put(packed);
    await tx.objectStore('histories').put({ ...history, visitSize: packed.gzip.length });
  });
}

/**
 * Highlights what is new since the last visit. A failing watch is also checked again, as the user may have just signed
 * in.
 */
export async function onVisit(tabId: number, url: string): Promise<void> {
  const row = await findWatch(url);
  // A tab does not show what a POST gets, or what steps lead to.
  if (!row || row.watch.method || row.watch.steps?.length) return;
  const { id, watch, state } = row;
  await untilSettled(tabId);
  const shown = await readWatchedTab(tabId, url);
  if (!shown) return;
  const [history, lastVisit] = await Promise.all([getHistory(id), findSnapshot(id, LAST_VISIT)]);
  const before = lastVisit ?? (history && (await findSnapshot(id, history.readAt)));
  const highlights = isHtmlType(shown.contentType) && (await liveHighlights.get());
  // The script in the page is spared the large XPath library.
  const needsXPath = selectorsOf(watch.rules ?? {}).some((selector) => kindOf(selector) === 'XPath');
  if (before && highlights && !needsXPath) {
    const { background, foreground } = HIGHLIGHT_PALETTE[watch.color ?? 'blue'];
    const css = `::highlight(sitewake-new) { background-color: ${background}; color: ${foreground}; text-decoration: underline }`;
    const { bytes, ...about } = before;
    const input: LiveHighlightInput = { ...about, base64: toBase64(bytes), rules: rulesOf(watch) };
    await browser.scripting.insertCSS({ target: { tabId }, css });
    await runInPage(tabId, 'live-highlights', input, shown.url);
    await saveVisit(id, shown);
  }
  const mayRecover = state.failure && (state.failure.retryAt ?? 0) < Date.now();
  const mayNeedTab = highlights && !needsXPath && !lastVisit && watch.rendered === undefined && !isDrawn(state.drawing);
  if (!watch.paused && isAllowedTime(watch, Date.now()) && (mayRecover || mayNeedTab)) await checkNow(id, { shown });
}
