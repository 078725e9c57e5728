import * as v from 'valibot';
import { groupsByKey } from '../../../shared/group-by.ts';
import { hashOf } from '../../../shared/hash.ts';
import { subscriptionsOf } from '../../../shared/watch/alerts/subscriptions.ts';
import { defaultName } from '../../../shared/watch/new-watch.ts';
import type { LoadedEntry } from '../list/list-file.ts';

/**
 * The settings that distinguish watches of the same page. The numbers are hashes, and 0 means that the setting is
 * absent.
 */
const traitsSchema = v.object({
  page: v.string(),
  user: v.optional(v.string()),
  /** The login is the watch's own, and not a default that its site may never ask for. */
  ownLogin: v.optional(v.boolean()),
  headers: v.number(),
  name: v.number(),
  recipients: v.number(),
  rules: v.number(),
});

export const indexedWatchSchema = v.object({
  ...traitsSchema.entries,
  id: v.string(),
  /** No longer in the list. It keeps its baseline in case it is added again. */
  removed: v.optional(v.boolean()),
});

export type WatchIdentity = v.InferOutput<typeof traitsSchema>;
export type IndexedWatch = v.InferOutput<typeof indexedWatchSchema>;

function hashOfParts(...parts: unknown[]): number {
  return parts.some(Boolean) ? hashOf(JSON.stringify(parts)) : 0;
}

export function traitsOf(entry: LoadedEntry): WatchIdentity {
  const { watch, secrets } = entry;
  const { login, headers } = secrets;
  const steps = watch.steps ?? [];
  return {
    page: entry.page,
    user: login?.user,
    ownLogin: (login && !login.inherited) || undefined,
    headers: entry.cookieFile ? hashOfParts(headers, entry.cookieFile) : hashOfParts(headers),
    name: hashOfParts(watch.name !== defaultName(watch.url) && watch.name),
    recipients: hashOfParts(...subscriptionsOf(entry).map(({ key }) => key)),
    rules: hashOfParts(
      watch.rules,
      watch.conditions,
      watch.userAgent,
      entry.proxy,
      watch.intervalMs,
      watch.paused,
      ...steps,
    ),
  };
}

const TRAITS = Object.keys(traitsSchema.entries) as (keyof WatchIdentity)[];

function keyOf(traits: WatchIdentity): string {
  return JSON.stringify(TRAITS.map((trait) => traits[trait]));
}

/** Whether the index holds exactly these entries, in this order. */
export function isUnedited(entries: readonly WatchIdentity[], known: readonly IndexedWatch[]): boolean {
  const listed = known.filter(({ removed }) => !removed);
  return (
    listed.length === entries.length &&
    entries.every((entry, index) => TRAITS.every((trait) => entry[trait] === listed[index]?.[trait]))
  );
}

/** How well an indexed watch of the same page matches an entry. Zero if its baseline may belong to another user. */
function matchScore(entry: WatchIdentity, known: IndexedWatch): number {
  const same = (trait: keyof WatchIdentity): boolean => entry[trait] === known[trait];
  if (!same('user') && (entry.ownLogin || known.ownLogin)) return 0;
  // A changed cookie may be a renewed session or another user's. It counts as renewed if the name or recipients are the
  // same.
  const isEdit = !known.removed && (same('recipients') || (same('name') && entry.name !== 0));
  if (!same('headers') && !isEdit) return 0;
  // Each of these outweighs all that follow it.
  const signs = [same('user'), same('headers'), !known.removed, same('name'), same('recipients'), same('rules')];
  return signs.reduce((score, sign) => score * 2 + Number(sign), 1);
}

/** For each entry, the known watch that it continues. The best fits are paired first, and equal ones in their order. */
export function matchWatches(
  entries: readonly WatchIdentity[],
  known: readonly IndexedWatch[],
): (IndexedWatch | undefined)[] {
  // Unedited entries are paired by lookup, so that a page listed many times costs no comparison of all pairs.
  const listed = known.filter(({ removed }) => !removed);
  const unedited = groupsByKey(listed.reverse(), keyOf);
  const matches = entries.map((entry) => unedited.get(keyOf(entry))?.pop());
  const taken = new Set(matches);

  const unmatched = known.filter((watch) => !taken.has(watch));
  const byPage = groupsByKey(unmatched, ({ page }) => page);
  const pairs = entries.flatMap((entry, index) => {
    const candidates = matches[index] ? [] : (byPage.get(entry.page) ?? []);
    return candidates.map((watch) => ({ index, watch, score: matchScore(entry, watch) }));
  });
  for (const { index, watch, score } of pairs.sort((a, b) => b.score - a.score)) {
    if (score === 0 || matches[index] || taken.has(watch)) continue;
    matches[index] = watch;
    taken.add(watch);
  }
  return matches;
}
