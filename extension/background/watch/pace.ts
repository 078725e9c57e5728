import pLimit, { type LimitFunction } from 'p-limit';
import { SECOND } from '../../../shared/text/duration.ts';
import { announce } from '../../storage/announce.ts';
import { WATCHES } from '../../storage/watch/histories.ts';

const AT_ONCE = 8;
const AT_ONCE_PER_HOST = 2;
const overall = pLimit(AT_ONCE);
const hosts = new Map<string, LimitFunction>();

/** Requests go out at a pace that each site can bear. */
export function inTurn<Result>(url: string, work: () => Promise<Result>): Promise<Result> {
  const { host } = new URL(url);
  const perHost = hosts.get(host) ?? pLimit(AT_ONCE_PER_HOST);
  hosts.set(host, perHost);
  return perHost(() => overall(work));
}

let announcing = false;

/** Thousands of checks in a row must not make every screen load again after each. */
export function announceSoon(): void {
  if (announcing) return;
  announcing = true;
  setTimeout(() => {
    announcing = false;
    announce(WATCHES);
  }, SECOND / 2);
}
