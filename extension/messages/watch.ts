import type { watchMethods } from '../background/watch/methods.ts';
import { type Remote, remote } from './call.ts';
import { afterAccess } from './site-access.ts';

type WatchMethods = typeof watchMethods;

export const watchService = remote<WatchMethods>('watch');

/** Asks for the sites first. Call it straight from a click. */
export function watchServiceFor(urls: readonly string[]): Remote<WatchMethods> {
  return remote<WatchMethods>('watch', afterAccess(urls));
}
