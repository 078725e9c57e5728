// Only this folder may import from the background, and only types: those of a service's calls come from its handlers.

import type { jobMethods } from '../background/jobs/feature.ts';
import type { shoutMethods } from '../background/stalker/feature.ts';
import type { regionMethods } from '../background/watch/regions.ts';
import { remote } from './call.ts';
import { loginSites } from './login-sites.ts';
import { afterAccess } from './site-access.ts';

export const regionService = remote<typeof regionMethods>('watch-regions');
export const shoutService = remote<typeof shoutMethods>('shout');
export const jobService = remote<typeof jobMethods>('jobs');

/** Asks for the cookies of `urls` first. Call it straight from a click. */
export function jobServiceWithLogin(urls: readonly string[]): typeof jobService {
  return remote<typeof jobMethods>('jobs', afterAccess(loginSites(urls), ['cookies']));
}
