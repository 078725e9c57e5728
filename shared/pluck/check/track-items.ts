import { kindOf } from '../../diff/noise/address-values.ts';
import { areSameAddresses, withoutTokens } from '../../diff/noise/same-address.ts';
import { groupBy, groupsByKey } from '../../group-by.ts';
import { DAY } from '../../text/duration.ts';
import { unlessEmpty } from '../../unless-empty.ts';
import { firstOccurrences, type IdentifiedItem, idMaker, stableAddress, withIds } from '../identity.ts';
import type { Extraction, PluckResult } from '../result.ts';
import { storyOf } from '../story.ts';
import { isAddressField } from '../target.ts';

/** An item that has left the page is known again for this long. */
const REMEMBER_MS = 7 * DAY;
const MIN_REMEMBERED = 1000;

interface Rows {
  readonly fields: readonly string[];
  readonly items: Readonly<Extraction['items']>;
}

type KnownItem = IdentifiedItem & { readonly left?: number };

/** What is compared of an item. */
interface ComparedItem {
  readonly index: number;
  readonly headline: string;
  readonly address: string;
  readonly isImage: boolean;
  /** The texts of the fields that both checks have, a date first. */
  readonly details: readonly string[];
}

const pathOf = ({ address }: ComparedItem): string => address.replace(/\?.*/s, '');

/** Ever looser keys for an address. They only propose pairs, which the comparison's rule then judges. */
const ADDRESS_KEYS: readonly ((item: ComparedItem) => string)[] = [
  ({ address }) => address,
  ({ address, isImage }) => withoutTokens(address, isImage),
  ({ address }) => address.replace(/=([^&#]*)/g, (whole, value) => (/opaque|clock/.test(kindOf(value)) ? '=' : whole)),
  pathOf,
  () => '',
];

function traitsOf({ fields, items }: Rows, other: Rows, volatile?: readonly string[]): ComparedItem[] {
  const shared = fields.filter((name) => !isAddressField(name) && other.fields.includes(name)).sort();
  const places = shared.sort((a, b) => Number(b === 'date') - Number(a === 'date')).map((name) => fields.indexOf(name));
  return items.map(({ values }, index) => {
    const { headline, link, image } = storyOf(fields, values);
    return {
      index,
      headline: headline === link ? '' : headline,
      address: stableAddress(link || image, volatile),
      isImage: !link || link === image,
      details: places.map((place) => values[place] ?? ''),
    };
  });
}

/**
 * A headline and its link make an item, whatever becomes of its score or age. Where several items share both, as a play
 * does on three dates, the first detail that tells them apart counts too.
 */
function detailKey(groups: readonly (readonly ComparedItem[])[]): (item: ComparedItem) => string {
  if (groups.every(({ length }) => length === 1)) return () => '';
  const tellsApart = (place: number): boolean =>
    groups.every((group) => new Set(group.map(({ details }) => details[place])).size === group.length);
  const place = groups[0]?.[0]?.details.findIndex((_, each) => tellsApart(each)) ?? -1;
  return ({ details }) => details[place] ?? details.join('\n');
}

/** The older item that each newer one is, where there is one. */
function pairUp(older: readonly ComparedItem[], newer: readonly ComparedItem[]): Map<ComparedItem, ComparedItem> {
  const pairs = new Map<ComparedItem, ComparedItem>();
  const taken = new Set<ComparedItem>();
  for (const addressKey of ADDRESS_KEYS) {
    if (pairs.size === Math.min(older.length, newer.length)) break;
    const keyOf = (item: ComparedItem): string => `${item.headline}\n${addressKey(item)}`;
    const olderGroups = groupsByKey(older, keyOf);
    const proposed: [after: ComparedItem, before: ComparedItem][] = [];
    for (const [key, group] of groupsByKey(newer, keyOf)) {
      const olderGroup = olderGroups.get(key);
      if (!olderGroup) continue;
      const detailOf = detailKey([group, olderGroup]);
      const free = groupsByKey(olderGroup.filter((item) => !taken.has(item)).reverse(), detailOf);
      for (const item of group) {
        const before = pairs.has(item) ? undefined : free.get(detailOf(item))?.pop();
        if (before) proposed.push([item, before]);
      }
    }
    const differing = proposed.filter(([after, before]) => after.address !== before.address);
    const areSame = areSameAddresses(
      differing.map(([{ address, isImage }, before]) => ({ before: before.address, after: address, isImage })),
    );
    const refused = new Set(differing.filter((_, index) => !areSame[index]));
    for (const [after, before] of proposed.filter((pair) => !refused.has(pair))) {
      pairs.set(after, before);
      taken.add(before);
    }
  }
  return pairs;
}

function knownItems({ fields, items, gone = [] }: PluckResult): KnownItem[] {
  return [...new Map(withIds(fields, items).map((item) => [item.id, item])).values(), ...gone];
}

interface Pairing {
  readonly firsts: readonly number[];
  readonly older: readonly ComparedItem[];
  readonly newer: readonly ComparedItem[];
  readonly pairs: ReadonlyMap<ComparedItem, ComparedItem>;
}

/** Pairs the findings, less their repeats, with the known items. */
function compare(findings: Rows, known: Rows, volatile?: readonly string[]): Pairing {
  const firsts = firstOccurrences(findings.fields, findings.items, volatile);
  const older = traitsOf(known, findings, volatile);
  const newer = traitsOf(findings, known, volatile).filter(({ index }) => firsts[index] === index);
  return { firsts, older, newer, pairs: pairUp(older, newer) };
}

interface TrackOptions {
  readonly now: number;
  /** When an item that is not known counts as found. */
  readonly foundAt: number;
  readonly volatile?: readonly string[];
}

/** Gives each item of the findings the id and the time that it had before, and notes the items that have gone. */
export function trackItems(
  findings: Rows,
  earlier: PluckResult | undefined,
  { now, foundAt, volatile }: TrackOptions,
): { items: IdentifiedItem[]; gone: PluckResult['gone']; kept: number } {
  const known = earlier ? knownItems(earlier) : [];
  const { firsts, pairs } = compare(findings, { fields: earlier?.fields ?? [], items: known }, volatile);
  const knownAs = new Map(Array.from(pairs, ([after, before]) => [after.index, known[before.index]]));
  const makeId = idMaker(
    findings.fields,
    known.map(({ id }) => id),
  );
  const items: IdentifiedItem[] = [];
  for (const [index, { values, markup }] of findings.items.entries()) {
    const same = items[firsts[index] ?? index] ?? knownAs.get(index);
    items.push({ values, ...(markup && { markup }), id: same?.id ?? makeId(values), found: same?.found ?? foundAt });
  }

  // A lone value, such as a price, that returns to what it was is news again.
  const isLoneValue = items.length === 1 && earlier?.items.length === 1;
  const present = new Set(items.map(({ id }) => id));
  const places = findings.fields.map((name) => earlier?.fields.indexOf(name) ?? -1);
  const gone = known
    .filter(({ id, left }) => !present.has(id) && (left === undefined ? !isLoneValue : now - left < REMEMBER_MS))
    .slice(0, Math.max(MIN_REMEMBERED, earlier?.items.length ?? 0))
    .map(({ id, found, left = now, values }) => ({ id, found, left, values: places.map((at) => values[at] ?? '') }));
  return { items, gone: unlessEmpty(gone), kept: pairs.size };
}

/** The items whose headline and path are in `before` too, but with a query that the comparison's rule holds to differ. */
function changedQueries(before: Rows, after: Rows, volatile?: readonly string[]): [before: string, after: string][] {
  const { older, newer, pairs } = compare(after, before, volatile);
  const taken = new Set(pairs.values());
  const keyOf = (item: ComparedItem): string => `${item.headline}\n${pathOf(item)}`;
  const vanished = groupsByKey(older.filter((item) => !taken.has(item)).reverse(), keyOf);
  return newer.flatMap((item): [string, string][] => {
    const other = pairs.has(item) ? undefined : vanished.get(keyOf(item))?.pop();
    return other && other.address !== item.address ? [[other.address, item.address]] : [];
  });
}

/**
 * The parameters that change at each load. Where an item would be new only by its query, the page is loaded once more:
 * as for a watch, what differs between two loads a moment apart is noise.
 */
export async function volatileParameters(
  findings: Rows,
  earlier: PluckResult | undefined,
  loadAgain: () => Promise<Rows | undefined>,
): Promise<string[] | undefined> {
  const known = earlier?.volatile;
  const hasQueries = findings.items.some(({ values }) => values.some((value) => value.includes('?')));
  if (!earlier || !hasQueries || changedQueries(earlier, findings, known).length === 0) return known;
  const again = await loadAgain();
  const names = (again ? changedQueries(findings, again, known) : []).flatMap((addresses) => {
    const [first, second] = addresses.map((address) => URL.parse(address)?.searchParams);
    return [...(second?.keys() ?? [])].filter((name) => first?.get(name) !== second?.get(name));
  });
  // Among many links called "Download", the `id` of one may differ because that item was replaced meanwhile.
  const queries = findings.items.map(({ values }) => URL.parse(storyOf(findings.fields, values).link)?.searchParams);
  const learnt = groupBy(names, (name) => name)
    .filter((changes) => 2 * changes.length > queries.filter((query) => query?.has(changes[0])).length)
    .map(([name]) => name);
  return learnt.length > 0 ? [...(known ?? []), ...learnt] : known;
}

/** Whether two lists say the same, in the same order. Their addresses may differ in noise. */
export function areSameRows(
  fields: readonly string[],
  before: Rows['items'],
  after: Rows['items'],
  volatile?: readonly string[],
): boolean {
  if (before.length !== after.length) return false;
  const differences = after.flatMap(({ values }, row) =>
    values.flatMap((value, place) => {
      const old = before[row]?.values[place] ?? '';
      return old === value ? [] : { field: fields[place] ?? '', old, value };
    }),
  );
  if (!differences.every(({ field }) => isAddressField(field))) return false;
  const pairs = differences.map(({ field, old, value }) => ({
    before: stableAddress(old, volatile),
    after: stableAddress(value, volatile),
    isImage: field === 'image_url',
  }));
  return areSameAddresses(pairs).every(Boolean);
}
