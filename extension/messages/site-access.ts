import browser from 'webextension-polyfill';
import { Trouble } from '../../shared/trouble.ts';
import { type ServiceCall, send } from './call.ts';

type Permission = browser.Manifest.OptionalPermission;

/** Both schemes, so that a site's redirect to HTTPS needs no second question. */
export function sitePatterns(urls: readonly string[]): string[] {
  const hosts = new Set(urls.map((url) => new URL(url).hostname));
  return [...hosts].flatMap((host) => [`http://${host}/*`, `https://${host}/*`]);
}

export function hasSiteAccess(url: string): Promise<boolean> {
  const { protocol, hostname } = new URL(url);
  return browser.permissions.contains({ origins: [`${protocol}//${hostname}/*`] });
}

/** Where the session's storage holds the call that `afterAccess` has left with the background. */
export const PENDING_CALL = 'pending-call';

/** Call it straight from a click, before any `await`. In the popup use `afterAccess`. */
export function askPermissions(needs: browser.Permissions.Permissions): Promise<boolean> {
  // A popup that has closed never hears of a refusal. A yes to this question must not start the call that was refused.
  browser.storage.session.remove(PENDING_CALL).catch(console.warn);
  return browser.permissions.request(needs);
}

export function askSiteAccess(urls: readonly string[], permissions: Permission[] = []): Promise<boolean> {
  return askPermissions({ origins: sitePatterns(urls), permissions });
}

/**
 * For `remote(service, afterAccess(urls))`: asks for the sites, then makes the call. The browser's question closes the
 * popup, so the background gets the call first and makes it when access is granted. Call it straight from a click.
 */
export function afterAccess(
  urls: readonly string[],
  permissions: Permission[] = [],
): (call: ServiceCall) => Promise<unknown> {
  return async (call) => {
    const id = crypto.randomUUID();
    const needs = { origins: sitePatterns(urls), permissions };
    const held = send({ service: 'access', method: 'hold', params: { id, needs, call } });
    const [granted] = await Promise.all([browser.permissions.request(needs), held]);
    if (granted) return send({ service: 'access', method: 'finish', params: id });
    await browser.storage.session.remove(PENDING_CALL);
    throw new Trouble('no-access', 'Sitewake needs your permission for that site to do this.');
  };
}
