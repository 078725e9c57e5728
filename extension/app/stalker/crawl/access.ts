import browser from 'webextension-polyfill';
import { Trouble } from '../../../../shared/trouble.ts';
import { askPermissions, askSiteAccess, hasSiteAccess } from '../../../messages/site-access.ts';

const EVERY_SITE = { origins: ['http://*/*', 'https://*/*'] };

/** Asks for the site where the browser lets it, which is only just after a click or a key. */
export async function needAccess(url: string): Promise<void> {
  if (await askSiteAccess([url]).catch(() => hasSiteAccess(url))) return;
  throw new Trouble('no-access', `Sitewake needs your permission to read ${new URL(url).hostname}.`);
}

export function askForEverySite(): Promise<boolean> {
  return askPermissions(EVERY_SITE);
}

/** The hosts that may be read, or `*`, for a worker, which cannot ask. */
export async function permittedHosts(): Promise<string[]> {
  const { origins = [] } = await browser.permissions.getAll();
  return origins.map((pattern) => pattern.split('/')[2] ?? '');
}
