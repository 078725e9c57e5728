import * as v from 'valibot';
import { getOrCreate } from '../../shared/get-or-create.ts';
import { hashOf } from '../../shared/hash.ts';
import { defaultName } from '../../shared/watch/new-watch.ts';
import { subscriptionsOf } from '../../shared/watch/recipients.ts';
import type { Entry } from './list-file.ts';

/** What tells a watch from the others. The numbers are hashes, and 0 stands for a part that the watch lacks. */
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

export const knownWatchSchema = v.object({
  ...traitsSchema.entries,
  id: v.string(),
  /** No longer in the list. It gets its copy back if it returns. */
  removed: v.optional(v.boolean()),
});

export type Traits = v.InferOutput<typeof traitsSchema>;
export type KnownWatch = v.InferOutput<typeof knownWatchSchema>;

function hashOfParts(...parts: unknown[]): number {
  return parts.some(Boolean) ? hashOf(JSON.stringify(parts)) : 0;
}

export function traitsOf(entry: Entry): Traits {
  const { watch, secrets } = entry;
  const { login, headers } = secrets;
  return {
    page: entry.page,
    user: login?.user,
    ownLogin: (login && !login.inherited) || undefined,
    headers: hashOfParts(headers),
    name: hashOfParts(watch.name !== defaultName(watch.url) && watch.name),
    recipients: hashOfParts(...subscriptionsOf(entry).map(({ key }) => key)),
    rules: hashOfParts(watch.rules, watch.conditions, watch.userAgent, entry.proxy, watch.intervalMs, watch.paused),
  };
}

function keyOf({ page, user, ownLogin, headers, name, recipients, rules }: Traits): string {
  return [page, ownLogin, headers, name, recipients, rules, user].join(' ');
}

export function isUnedited(entry: Traits, known: KnownWatch | undefined): boolean {
  return known !== undefined && !known.removed && keyOf(entry) === keyOf(known);
}

/** How well a known watch of the same page fits an entry. Zero where its copy may be another person's page. */
function likeness(entry: Traits, known: KnownWatch): number {
  const same = (trait: keyof Traits): boolean => entry[trait] === known[trait];
  if (!same('user') && (entry.ownLogin || known.ownLogin)) return 0;
  // Another cookie is either a renewed one or another person's. The name or the recipients tell which.
  const isEdit = !known.removed && (same('recipients') || (same('name') && entry.name !== 0));
  if (!same('headers') && !isEdit) return 0;
  // Each of these outweighs all that follow it.
  const signs = [same('user'), same('headers'), !known.removed, same('name'), same('recipients'), same('rules')];
  return signs.reduce((score, sign) => score * 2 + Number(sign), 1);
}

/** For each entry, the known watch that it continues. The best fits are paired first, and equal ones in their order. */
export function matchWatches(entries: readonly Traits[], known: readonly KnownWatch[]): (KnownWatch | undefined)[] {
  // Unedited entries are paired by lookup, so that a page listed many times costs no comparison of all pairs.
  const unedited = new Map<string, KnownWatch[]>();
  for (const watch of known.toReversed()) {
    if (!watch.removed) getOrCreate(unedited, keyOf(watch), () => []).push(watch);
  }
  const matches = entries.map((entry) => unedited.get(keyOf(entry))?.pop());
  const taken = new Set(matches);

  const byPage = new Map<string, KnownWatch[]>();
  for (const watch of known) if (!taken.has(watch)) getOrCreate(byPage, watch.page, () => []).push(watch);
  const pairs = entries.flatMap((entry, index) => {
    const candidates = matches[index] ? [] : (byPage.get(entry.page) ?? []);
    return candidates.map((watch) => ({ index, watch, score: likeness(entry, watch) }));
  });
  for (const { index, watch, score } of pairs.sort((a, b) => b.score - a.score)) {
    if (score === 0 || matches[index] || taken.has(watch)) continue;
    matches[index] = watch;
    taken.add(watch);
  }
  return matches;
}
