import type { Group, Item } from './outline.ts';
import type { Passage } from './passage.ts';
import { commonSubsequence, inTurn, type Match, placesOf } from './sequence.ts';
import { likeness, tokensOf } from './tokens.ts';

/** One record in its older and its newer version. */
export interface RecordPair {
  readonly id: number;
  readonly before: Item;
  readonly after: Item;
}

export interface Records {
  /** The older passages, with records that only changed places put in the newer order. */
  readonly reordered: readonly Passage[];
  /** By the index of a passage: the innermost record that holds it and is on both sides. */
  readonly pairBefore: readonly (RecordPair | undefined)[];
  readonly pairAfter: readonly (RecordPair | undefined)[];
}

interface Side {
  readonly outline: Item;
  readonly passages: readonly Passage[];
}

/** A key that more lists than this hold says nothing about which is which. */
const TELLING_AT_MOST = 8;
/** How many levels one side's lists may lie deeper than the other's. */
const ROUNDS = 3;
const MOST_COMPARISONS = 2500;

/** Finds which record of the older page is which of the newer. */
export function matchRecords(before: Side, after: Side): Records {
  const pairBefore = new Array<RecordPair | undefined>(before.passages.length).fill(undefined);
  const pairAfter = new Array<RecordPair | undefined>(after.passages.length).fill(undefined);
  const newOrders = new Map<Group, Item[]>();
  let pairs = 0;

  function matchWithin(older: Item, newer: Item): void {
    let [olds, news] = [older.groups, newer.groups];
    let [freshOlds, freshNews] = [olds, news];
    const settled = new Set<Group | Item>();
    for (let round = 0; round < ROUNDS && olds.length > 0 && news.length > 0; round++) {
      for (const [old, now] of pairGroups(olds, news, before.passages, after.passages)) {
        settled.add(old).add(now);
        const matches = pairRecords(old.records, now.records, before.passages, after.passages);
        if (!old.ordered && !now.ordered) newOrders.set(old, inNewOrder(old.records, matches));
        for (const [i, j] of matches) {
          const pair = { id: ++pairs, before: old.records[i] as Item, after: now.records[j] as Item };
          settled.add(pair.before).add(pair.after);
          pairBefore.fill(pair, pair.before.first, pair.before.end);
          pairAfter.fill(pair, pair.after.first, pair.after.end);
          if (pair.before.hash !== pair.after.hash) matchWithin(pair.before, pair.after);
        }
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
  return { reordered, pairBefore, pairAfter };
}

/** Lists with the same records pair up in turn. Each other list goes to the one that most of its records are in. */
function pairGroups(
  olds: readonly Group[],
  news: readonly Group[],
  before: readonly Passage[],
  after: readonly Passage[],
): [Group, Group][] {
  const content = ({ records }: Group): number => records.reduce((sum, { looseHash }) => sum + looseHash, 0);
  const clues = ({ records }: Group, passages: readonly Passage[]): Set<unknown> =>
    new Set(records.flatMap(({ looseHash, first, end }) => [looseHash, passages[first]?.key, passages[end - 1]?.key]));
  const matches = new Map(commonSubsequence(olds.map(content), news.map(content)));
  const taken = new Set(matches.values());

  const holders = new Map<unknown, number[]>();
  news.forEach((group, j) => {
    if (taken.has(j)) return;
    for (const clue of clues(group, after)) holders.get(clue)?.push(j) ?? holders.set(clue, [j]);
  });
  const candidates = olds.flatMap((group, i) => {
    if (matches.has(i)) return [];
    const votes = new Map<number, number>();
    for (const clue of clues(group, before)) {
      const holding = holders.get(clue) ?? [];
      if (holding.length <= TELLING_AT_MOST) for (const j of holding) votes.set(j, (votes.get(j) ?? 0) + 1);
    }
    return Array.from(votes, ([j, count]) => ({ i, j, count }));
  });
  for (const { i, j } of candidates.sort((a, b) => b.count - a.count)) {
    if (matches.has(i) || taken.has(j)) continue;
    matches.set(i, j);
    taken.add(j);
  }
  return Array.from(matches, ([i, j]) => [olds[i] as Group, news[j] as Group]);
}

/** First the equal records, then those with the same title, then those with much else in common. */
function pairRecords(
  olds: readonly Item[],
  news: readonly Item[],
  before: readonly Passage[],
  after: readonly Passage[],
): Match[] {
  if (olds.length === news.length && olds.every(({ looseHash }, index) => looseHash === news[index]?.looseHash)) {
    return olds.map((_record, index) => [index, index]);
  }
  const matches = new Map<number, number>();
  const taken = new Set<number>();
  function pass(find: (olds: Item[], news: Item[]) => Iterable<Match>): void {
    if (matches.size === Math.min(olds.length, news.length)) return;
    const freeOlds = [...olds.keys()].filter((i) => !matches.has(i));
    const freeNews = [...news.keys()].filter((j) => !taken.has(j));
    for (const [x, y] of find(
      freeOlds.map((i) => olds[i] as Item),
      freeNews.map((j) => news[j] as Item),
    )) {
      const [i, j] = [freeOlds[x] as number, freeNews[y] as number];
      if (matches.has(i) || taken.has(j)) continue;
      matches.set(i, j);
      taken.add(j);
    }
  }
  const hashes = (records: Item[]): number[] => records.map(({ looseHash }) => looseHash);
  const titles = (records: Item[], passages: readonly Passage[]): unknown[] =>
    records.map(({ first }) => passages[first]?.key);
  pass((a, b) => commonSubsequence(hashes(a), hashes(b)));
  pass((a, b) => inTurn(hashes(a), hashes(b)));
  pass((a, b) => uniquely(titles(a, before), titles(b, after)));
  pass((a, b) => (a.length * b.length <= MOST_COMPARISONS ? byLikeness(a, b, before, after) : []));
  return [...matches];
}

function* uniquely(a: readonly unknown[], b: readonly unknown[]): Iterable<Match> {
  const placesB = placesOf(b);
  for (const [key, [i = 0, ...more]] of placesOf(a)) {
    const [j, ...others] = placesB.get(key) ?? [];
    if (j !== undefined && more.length + others.length === 0) yield [i, j];
  }
}

function byLikeness(a: Item[], b: Item[], before: readonly Passage[], after: readonly Passage[]): Match[] {
  const words = ({ first, end }: Item, passages: readonly Passage[]): ReturnType<typeof tokensOf> =>
    passages.slice(first, Math.min(end, first + 12)).flatMap((passage) => tokensOf(passage).slice(0, 50));
  const [wordsA, wordsB] = [a.map((record) => words(record, before)), b.map((record) => words(record, after))];
  return wordsA
    .flatMap((one, i) => wordsB.map((other, j) => ({ i, j, score: likeness(one, other) })))
    .filter(({ score }) => score > 0.6)
    .sort((x, y) => y.score - x.score || Math.abs(x.i - x.j) - Math.abs(y.i - y.j))
    .map(({ i, j }) => [i, j]);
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
