import pLimit from 'p-limit';
import browser from 'webextension-polyfill';
import type { MirrorExtras, ReplacedCookie } from '../../../shared/job/mirror-job.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { loginSites } from '../../messages/login-sites.ts';
import { sitePatterns } from '../../messages/site-access.ts';

/** The cookies that the browser would send to the hosts of `urls`, on any path. */
export async function cookiesFor(urls: readonly string[]): Promise<MirrorExtras['cookies']> {
  if (!(await browser.permissions.contains({ permissions: ['cookies'], origins: sitePatterns(loginSites(urls)) }))) {
    throw new Trouble(
      'no-access',
      'Sitewake may not read your login for this site. Run the job from the Jobs screen to allow it.',
    );
  }
  const hosts = urls.map((url) => new URL(url).hostname);
  const all = await browser.cookies.getAll({});
  return all.filter(({ domain, hostOnly }) =>
    hosts.some((host) => (hostOnly ? host === domain : `.${host}`.endsWith(`.${domain.replace(/^\./, '')}`))),
  );
}

/** A job runs with the cookies of ordinary tabs. In any other tab they may be another account's, or a guest's. */
export async function refuseSeparateLogin(tabId: number): Promise<void> {
  const { incognito, cookieStoreId = 'firefox-default' } = await browser.tabs.get(tabId);
  if (!incognito && cookieStoreId === 'firefox-default') return;
  throw new Trouble(
    'no-access',
    'Sitewake cannot use the login of a private window or a container. Sign in and mirror from an ordinary tab.',
  );
}

/** Replacements run in order, since each expects the value that the one before it set. */
const inTurn = pLimit(1);

/**
 * Gives the browser the value that a site has put in place of its cookie during a mirror, since the old one may no
 * longer sign the user in. A cookie that the browser has changed or dropped meanwhile is left alone.
 */
export function replaceCookie({ name, domain, path, previous, value, expirationDate }: ReplacedCookie): Promise<void> {
  return inTurn(async () => {
    const candidates = await browser.cookies.getAll({ name, domain, path });
    const old = candidates.find((cookie) => cookie.value === previous && cookie.domain.replace(/^\./, '') === domain);
    if (!old) return;
    const { secure, httpOnly, sameSite, storeId } = old;
    await browser.cookies.set({
      url: `${secure ? 'https' : 'http'}://${domain}${path}`,
      domain: old.hostOnly ? undefined : old.domain,
      ...{ name, value, path, expirationDate, secure, httpOnly, sameSite, storeId },
    });
  });
}
