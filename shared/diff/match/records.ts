import type { PageContent } from '../read/content.ts';
import type { Passage } from '../read/passage.ts';
import { ALWAYS_RECORD } from '../read/record-lists.ts';
import { structureOf } from '../read/structure.ts';
import type { RecordList, StructureNode } from '../read/structure-node.ts';
import { pairLists, pairRecords } from './pairing.ts';
import { isNamedByPlace } from './reordered.ts';
import type { IndexPair } from './sequence.ts';

type PassageRange = Pick<StructureNode, 'first' | 'end'>;

/** One record or list in its older and its newer version. */
export interface RecordPair {
  readonly id: number;
  readonly before: PassageRange;
  readonly after: PassageRange;
  /** The newer version, where it is a row or a card. */
  readonly record?: StructureNode;
}

export interface MatchedRecords {
  /** The older passages, with records that only changed places put in the newer order. */
  readonly reordered: readonly Passage[];
  /** By the index of a passage: the innermost record or list that holds it and is on both sides. */
  readonly pairBefore: readonly (RecordPair | undefined)[];
  readonly pairAfter: readonly (RecordPair | undefined)[];
  /** The older passages of records that moved across a divider. */
  readonly moved: readonly Passage[];
}

/** How many levels one side's lists may lie deeper than the other's. */
const MAX_DEPTH_DIFFERENCE = 3;

/** A record of up to this many passages is a card, whose title also applies to the lists and sections in it. */
const CARD_PASSAGES = 12;

/** Pairs the records of the older page with those of the newer. */
export function matchRecords(before: PageContent, after: PageContent): MatchedRecords {
  const pairBefore = new Array<RecordPair | undefined>(before.passages.length).fill(undefined);
  const pairAfter = new Array<RecordPair | undefined>(after.passages.length).fill(undefined);
  const newOrders = new Map<RecordList, StructureNode[]>();
  const moved: Passage[] = [];
  let pairs = 0;

  function pair(older: PassageRange, newer: PassageRange, record?: StructureNode): void {
    const around = pairAfter[newer.first]?.record;
    const card = around && around.end - around.first <= CARD_PASSAGES ? around : undefined;
    const both = { id: ++pairs, before: older, after: newer, record: record ?? card };
    pairBefore.fill(both, older.first, older.end);
    pairAfter.fill(both, newer.first, newer.end);
  }

  function matchList(old: RecordList, now: RecordList, paired: Set<RecordList | StructureNode>): void {
    const isPartitioned = old.partitions !== undefined && old.partitions.at(-1) === now.partitions?.at(-1);
    const records = (list: RecordList): readonly StructureNode[] =>
      isPartitioned ? withPartitionHashes(list) : list.records;
    const matches = pairRecords(records(old), records(now), before.passages, after.passages);
    if (
      matches.some(([i, j]) => i !== j) &&
      !old.ordered &&
      !now.ordered &&
      !isFlatTable(old, matches) &&
      !isNamedByPlace(old, before.passages)
    ) {
      newOrders.set(old, inNewOrder(old.records, matches));
    }
    pair(rangeOf(old), rangeOf(now));
    for (const [i, j] of matches) {
      const [older, newer] = [old.records[i] as StructureNode, now.records[j] as StructureNode];
      paired.add(older).add(newer);
      pair(older, newer, newer.tag.startsWith('section') ? undefined : newer);
      if (isPartitioned && old.partitions?.[i] !== now.partitions?.[j]) {
        for (let at = older.first; at < older.end; at++) moved.push(before.passages[at] as Passage);
      } else if (older.hash !== newer.hash) matchWithin(older, newer);
    }
  }

  function matchWithin(older: StructureNode, newer: StructureNode): void {
    let [olds, news] = [older.lists, newer.lists];
    let [freshOlds, freshNews] = [olds, news];
    const paired = new Set<RecordList | StructureNode>();
    for (let round = 0; round < MAX_DEPTH_DIFFERENCE && olds.length > 0 && news.length > 0; round++) {
      for (const [old, now] of pairLists(olds, news, before.passages, after.passages)) {
        paired.add(old).add(now);
        matchList(old, now, paired);
      }
      const deeper = (lists: readonly RecordList[]): RecordList[] =>
        lists.flatMap(({ records }) => records.flatMap((record) => (paired.has(record) ? [] : record.lists)));
      [freshOlds, freshNews] = [deeper(freshOlds), deeper(freshNews)];
      if (freshOlds.length + freshNews.length === 0) return;
      olds = [...olds.filter((list) => !paired.has(list)), ...freshOlds];
      news = [...news.filter((list) => !paired.has(list)), ...freshNews];
    }
  }

  const reordered: Passage[] = [];
  function collect({ first, end, lists }: StructureNode): void {
    let next = first;
    for (const list of lists) {
      while (next < (list.records[0] as StructureNode).first) reordered.push(before.passages[next++] as Passage);
      for (const record of newOrders.get(list) ?? list.records) collect(record);
      next = (list.records.at(-1) as StructureNode).end;
    }
    while (next < end) reordered.push(before.passages[next++] as Passage);
  }

  const olderStructure = structureOf(before);
  matchWithin(olderStructure, structureOf(after));
  collect(olderStructure);
  return { reordered, pairBefore, pairAfter, moved };
}

function rangeOf({ records }: RecordList): PassageRange {
  return { first: records[0]?.first ?? 0, end: records.at(-1)?.end ?? 0 };
}

/** Whether the list alternates names and values, and only values moved. That is a change, and no mere reordering. */
function isFlatTable({ records }: RecordList, matches: readonly IndexPair[]): boolean {
  if (
    records.some(
      ({ first, end, tag, leadingKind }) => end - first > 1 || ALWAYS_RECORD.test(tag) || leadingKind === 'logo',
    )
  )
    return false;
  return [2, 3, 4].some(
    (width) =>
      records.length % width === 0 && matches.every(([i, j]) => (i % width === 0 ? i === j : i % width === j % width)),
  );
}

/** Adds the partition to each record's hash, so that equal records pair up within their own partition first. */
function withPartitionHashes({ records, partitions }: RecordList): StructureNode[] {
  return records.map((record, place) => ({
    ...record,
    unorderedHash: record.unorderedHash + (partitions?.[place] ?? 0),
  }));
}

/** Sorts the older records into the newer order. A removed record stays after the one that it followed. */
function inNewOrder(records: readonly StructureNode[], matches: readonly IndexPair[]): StructureNode[] {
  const places = new Map(matches);
  let place = -1;
  const placed = records.map((record, index) => {
    place = places.get(index) ?? place;
    return { record, place };
  });
  return placed.sort((a, b) => a.place - b.place).map(({ record }) => record);
}
