import type { pluckMethods } from '../background/pluck/feature.ts';
import { type Remote, remote } from './call.ts';
import { afterAccess } from './site-access.ts';

export const pluckService: Remote<typeof pluckMethods> = remote('pluck');

/** Asks for the sites first. Call it straight from a click. */
export function pluckServiceFor(urls: readonly string[]): Remote<typeof pluckMethods> {
  return remote('pluck', afterAccess(urls));
}
