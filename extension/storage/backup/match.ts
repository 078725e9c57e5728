import { groupsByKey } from '../../../shared/group-by.ts';

/**
 * Pairs each item of a backup with the stored item that is the same: by id, or else by `keyOf`, since an item that was
 * added again has another id. No stored item is used twice. The result maps backup ids to stored items.
 */
export function matchItems<Item extends { readonly id: string }>(
  saved: readonly Item[],
  present: readonly Item[],
  keyOf: (item: Item) => unknown,
): Map<string, Item> {
  const key = (item: Item): string => JSON.stringify(keyOf(item), canonical) ?? '';
  const byId = new Map(present.map((item) => [item.id, item]));
  const savedIds = new Set(saved.map(({ id }) => id));
  const unmatched = groupsByKey(
    present.filter(({ id }) => !savedIds.has(id)),
    key,
  );
  const matches = new Map<string, Item>();
  for (const item of saved) {
    const match = byId.get(item.id) ?? unmatched.get(key(item))?.shift();
    if (match) matches.set(item.id, match);
  }
  return matches;
}

/** Forms store `false` and `[]` where imports store nothing, and in another order. */
function canonical(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value === false ? undefined : value;
  const fields = Object.entries(value).filter(([key, field]) => canonical(key, field) !== undefined);
  return fields.length > 0 ? Object.fromEntries(fields.sort(([a], [b]) => a.localeCompare(b))) : undefined;
}
