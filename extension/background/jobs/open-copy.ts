import browser from 'webextension-polyfill';
import { MINUTE } from '../../../shared/text/duration.ts';
import { withKeepAlive } from '../core/alarm.ts';
import { callHost, keepPortOpenUntil } from '../host/port.ts';

/** The copy is served this long after its tab closes, for other tabs that were opened from it. */
const GRACE_MS = 10 * MINUTE;

function closed(tabId?: number): Promise<void> {
  return new Promise((resolve) => {
    browser.tabs.onRemoved.addListener(function listener(removed): void {
      if (removed !== tabId) return;
      browser.tabs.onRemoved.removeListener(listener);
      setTimeout(resolve, GRACE_MS);
    });
  });
}

/**
 * Opens the copy's own file where the browser lets an extension do that. Elsewhere, and for a site that needs a server,
 * the host shows it on loopback.
 */
export async function openCopy({ id, path }: { id: string; path?: string }): Promise<void> {
  const served = !(await browser.extension.isAllowedFileSchemeAccess());
  let url = await callHost('jobs.open', { id, path, served });
  if (url.startsWith('file:')) {
    if (await browser.tabs.create({ url }).catch(() => undefined)) return;
    url = await callHost('jobs.open', { id, path, served: true });
  }
  const tab = await browser.tabs.create({ url });
  void withKeepAlive(() => keepPortOpenUntil(closed(tab.id)));
}
