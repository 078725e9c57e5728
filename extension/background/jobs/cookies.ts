import browser from 'webextension-polyfill';
import type { MirrorExtras } from '../../../shared/job/mirror-job.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { loginSites } from '../../jobs/login-sites.ts';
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
