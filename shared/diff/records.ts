import { SURE_RECORD } from './groups.ts';
import type { Group, Item } from './item.ts';
import { pairGroups, pairRecords } from './pairing.ts';
import type { Passage } from './passage.ts';
import type { Match } from './sequence.ts';

type Span = Pick<Item, 'first' | 'end'>;

/** One record or list in its older and its newer version. */
export interface RecordPair {
  readonly id: number;
  readonly before: Span;
  readonly after: Span;
  /** The newer version, where it is a row or a card. */
  readonly record?: Item;
}

export interface Records {
  /** The older passages, with records that only changed places put in the newer order. */
  readonly reordered: readonly Passage[];
  /** By the index of a passage: the innermost record or list that holds it and is on both sides. */
  readonly pairBefore: readonly (RecordPair | undefined)[];
  readonly pairAfter: readonly (RecordPair | undefined)[];
  /** The older passages of records that passed a divider. */
  readonly moved: readonly Passage[];
}

interface Side {
  readonly outline: Item;
  readonly passages: readonly Passage[];
}

/** How many levels one side's lists may lie deeper than the other's. */
const ROUNDS = 3;

/** A record of up to this many passages also names the lists and sections in it. */
const CARD_PASSAGES = 12;

/** Finds which record of the older page is which of the newer. */
export function matchRecords(before: Side, after: Side): Records {
  const pairBefore = new Array<RecordPair | undefined>(before.passages.length).fill(undefined);
  const pairAfter = new Array<RecordPair | undefined>(after.passages.length).fill(undefined);
  const newOrders = new Map<Group, Item[]>();
  const moved: Passage[] = [];
  let pairs = 0;

  function pair(older: Span, newer: Span, record?: Item): void {
    const around = pairAfter[newer.first]?.record;
    const card = around && around.end - around.first <= CARD_PASSAGES ? around : undefined;
    const both = { id: ++pairs, before: older, after: newer, record: record ?? card };
    pairBefore.fill(both, older.first, older.end);
    pairAfter.fill(both, newer.first, newer.end);
  }

  function matchLists(old: Group, now: Group, settled: Set<Group | Item>): void {
    const isParted = old.parts !== undefined && old.parts.at(-1) === now.parts?.at(-1);
    const records = (group: Group): readonly Item[] => (isParted ? withParts(group) : group.records);
    const matches = pairRecords(records(old), records(now), before.passages, after.passages);
    if (matches.some(([i, j]) => i !== j) && !old.ordered && !now.ordered && !isFlatTable(old, matches)) {
      newOrders.set(old, inNewOrder(old.records, matches));
    }
    pair(spanOf(old), spanOf(now));
    for (const [i, j] of matches) {
      const [older, newer] = [old.records[i] as Item, now.records[j] as Item];
      settled.add(older).add(newer);
      pair(older, newer, newer.tag.startsWith('section') ? undefined : newer);
      if (isParted && old.parts?.[i] !== now.parts?.[j]) {
        for (let at = older.first; at < older.end; at++) moved.push(before.passages[at] as Passage);
      } else if (older.hash !== newer.hash) matchWithin(older, newer);
    }
  }

  function matchWithin(older: Item, newer: Item): void {
    let [olds, news] = [older.groups, newer.groups];
    let [freshOlds, freshNews] = [olds, news];
    const settled = new Set<Group | Item>();
    for (let round = 0; round < ROUNDS && olds.length > 0 && news.length > 0; round++) {
      for (const [old, now] of pairGroups(olds, news, before.passages, after.passages)) {
        settled.add(old).add(now);
        matchLists(old, now, settled);
      }
      const deeper = (groups: readonly Group[]): Group[] =>
        groups.flatMap(({ records }) => records.flatMap((record) => (settled.has(record) ? [] : record.groups)));
      [freshOlds, freshNews] = [deeper(freshOlds), deeper(freshNews)];
      if (freshOlds.length + freshNews.length === 0) return;
      olds = [...olds.filter((group) => !settled.has(group)), ...freshOlds];
      news = [...news.filter((group) => !settled.has(group)), ...freshNews];
    }
  }

  const reordered: Passage[] = [];
  function collect({ first, end, groups }: Item): void {
    let next = first;
    for (const group of groups) {
      while (next < (group.records[0] as Item).first) reordered.push(before.passages[next++] as Passage);
      for (const record of newOrders.get(group) ?? group.records) collect(record);
      next = (group.records.at(-1) as Item).end;
    }
    while (next < end) reordered.push(before.passages[next++] as Passage);
  }

  matchWithin(before.outline, after.outline);
  collect(before.outline);
  return { reordered, pairBefore, pairAfter, moved };
}

function spanOf({ records }: Group): Span {
  return { first: records[0]?.first ?? 0, end: records.at(-1)?.end ?? 0 };
}

/** Names and values in turn, in like elements: every name has stayed, and only values have moved. */
function isFlatTable({ records }: Group, matches: readonly Match[]): boolean {
  if (records.some(({ first, end, tag, lead }) => end - first > 1 || SURE_RECORD.test(tag) || lead === 'logo'))
    return false;
  return [2, 3, 4].some(
    (width) =>
      records.length % width === 0 && matches.every(([i, j]) => (i % width === 0 ? i === j : i % width === j % width)),
  );
}

/** So that equal records pair up within their part first. */
function withParts({ records, parts }: Group): Item[] {
  return records.map((record, place) => ({ ...record, looseHash: record.looseHash + (parts?.[place] ?? 0) }));
}

/** A record that is gone stays behind the one that it followed. */
function inNewOrder(records: readonly Item[], matches: readonly Match[]): Item[] {
  const places = new Map(matches);
  let place = -1;
  const placed = records.map((record, index) => {
    place = places.get(index) ?? place;
    return { record, place };
  });
  return placed.sort((a, b) => a.place - b.place).map(({ record }) => record);
}
