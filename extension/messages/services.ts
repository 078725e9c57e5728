// The types of a service's calls come from its handlers in the background.

import type { jobMethods } from '../background/jobs/feature.ts';
import type { pluckMethods } from '../background/pluck/feature.ts';
import type { shoutMethods } from '../background/stalker/feature.ts';
import type { stashMethods } from '../background/stash/feature.ts';
import type { stepMethods } from '../background/steps/feature.ts';
import type { recorderMethods } from '../background/steps/recorder.ts';
import type { scheduleMethods } from '../background/watch/hand-over/reconcile.ts';
import type { watchMethods } from '../background/watch/methods.ts';
import type { regionMethods } from '../background/watch/regions.ts';
import { remote } from './call.ts';
import { loginSites } from './login-sites.ts';
import { afterAccess } from './site-access.ts';

export const watchService = remote<typeof watchMethods>('watch');
export const regionService = remote<typeof regionMethods>('watch-regions');
export const stepService = remote<typeof stepMethods>('steps');
export const recorderService = remote<typeof recorderMethods>('step-recorder');
export const pluckService = remote<typeof pluckMethods>('pluck');
export const shoutService = remote<typeof shoutMethods>('shout');
export const scheduleService = remote<typeof scheduleMethods>('schedule');
export const jobService = remote<typeof jobMethods>('jobs');

/** Asks for the cookies of `urls` first. Call it straight from a click. */
export function jobServiceWithLogin(urls: readonly string[]): typeof jobService {
  return remote<typeof jobMethods>('jobs', afterAccess(loginSites(urls), ['cookies']));
}

/** Asks for the sites first. Call it straight from a click. */
export function watchServiceFor(urls: readonly string[]): typeof watchService {
  return remote('watch', afterAccess(urls));
}

/** Asks for the sites first. Call it straight from a click. */
export function pluckServiceFor(urls: readonly string[]): typeof pluckService {
  return remote('pluck', afterAccess(urls));
}

/** Asks for the sites first. Call it straight from a click. */
export function stepServiceFor(urls: readonly string[]): typeof stepService {
  return remote('steps', afterAccess(urls));
}

/** Asks to see the open tabs first. Call it straight from a click. */
export const stashServiceWithTabs = remote<typeof stashMethods>('stash', afterAccess([], ['tabs']));
