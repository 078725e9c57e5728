// An item's `id` is its one identity, for New marks and for every export. `check/track-items.ts` carries it from one
// check to the next.
import { normalizeAddress } from '../diff/noise/addresses.ts';
import { hashOf } from '../hash.ts';
import { type PluckItem, shownItems, type TargetWithResult } from './result.ts';
import { storyOf } from './story.ts';
import { isAddressField } from './target.ts';

export type IdentifiedItem = PluckItem & { readonly id: string };

/** An address without its tracking and session parameters, and without those that are known to be `volatile`. */
export function stableAddress(address: string, volatile: readonly string[] = []): string {
  if (!/[?#;]/.test(address)) return address;
  const url = volatile.length > 0 ? URL.parse(address) : null;
  for (const name of volatile) url?.searchParams.delete(name);
  return normalizeAddress(url?.href ?? address, '');
}

/**
 * For each row, the index of the first that it repeats, or else its own. Pages show a story twice, as in a carousel.
 * Only an address proves that: rows without one, such as two days of 12 °C, may be equal and still be two.
 */
export function firstOccurrences(
  fields: readonly string[],
  rows: readonly Pick<PluckItem, 'values'>[],
  volatile?: readonly string[],
): number[] {
  const isAddress = fields.map(isAddressField);
  const firsts = new Map<string, number>();
  return rows.map(({ values }, index) => {
    if (!values.some((value, place) => value && isAddress[place])) return index;
    const key = values.map((value, place) => (isAddress[place] ? stableAddress(value, volatile) : value)).join('\n');
    if (!firsts.has(key)) firsts.set(key, index);
    return firsts.get(key) ?? index;
  });
}

/** Gives a function that makes an item's id, unlike any that is `taken` or was made before. */
export function idMaker(fields: readonly string[], taken: Iterable<string> = []): (values: string[]) => string {
  const used = new Set(taken);
  const counts = new Map<string, number>();
  return (values) => {
    const { link, headline, image } = storyOf(fields, values);
    const stem = hashOf(`${link || image} ${headline}`).toString(16);
    let [id, number] = [stem, counts.get(stem) ?? 1];
    while (used.has(id)) id = `${stem}-${++number}`;
    used.add(id);
    counts.set(stem, number);
    return id;
  };
}

/** The first release stored no ids. Its items get those that their Atom entries had. */
export function withIds(fields: readonly string[], items: readonly PluckItem[]): readonly IdentifiedItem[] {
  if (items.every((item): item is IdentifiedItem => item.id !== undefined)) return items;
  const makeId = idMaker(fields);
  const ids: string[] = [];
  for (const [index, first] of firstOccurrences(fields, items).entries()) {
    ids.push(ids[first] ?? makeId(items[index]?.values ?? []));
  }
  return items.map((item, index) => ({ ...item, id: ids[index] ?? '' }));
}

/** What the Daily page and every export hold of a target: its items that pass the keywords, without blanks and repeats. */
export function distinctItems({ target, result }: TargetWithResult): IdentifiedItem[] {
  if (!result) return [];
  const seen = new Set<string>();
  return shownItems(target, { fields: result.fields, items: withIds(result.fields, result.items) }).filter(
    ({ id, values }) => values.some(Boolean) && seen.size < seen.add(id).size,
  );
}
