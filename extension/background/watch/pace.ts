import pLimit, { type LimitFunction } from 'p-limit';
import { getOrCreate } from '../../../shared/get-or-create.ts';
import { SECOND } from '../../../shared/text/duration.ts';
import { announce } from '../../storage/announce.ts';
import { WATCHES } from '../../storage/watch/histories.ts';

const AT_ONCE = 8;
const AT_ONCE_PER_HOST = 4;
const overall = pLimit(AT_ONCE);
const hosts = new Map<string, LimitFunction>();

/** Requests go out at a pace that each site can bear. */
export function inTurn<Result>(url: string, work: () => Promise<Result>): Promise<Result> {
  const perHost = getOrCreate(hosts, new URL(url).host, () => pLimit(AT_ONCE_PER_HOST));
  return perHost(() => overall(work));
}

const unannounced: string[] = [];

/** Thousands of checks in a row must not make every screen load again after each. */
export function announceSoon(id: string): void {
  if (unannounced.push(id) === 1) setTimeout(() => announce(WATCHES, unannounced.splice(0)), SECOND / 2);
}
