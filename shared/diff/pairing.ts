import { remembered } from '../remembered.ts';
import type { Group, Item } from './item.ts';
import type { Passage } from './passage.ts';
import { commonSubsequence, inTurn, type Match, placesOf } from './sequence.ts';
import { likeness, tokensOf } from './tokens.ts';

/** A key that more lists than this hold says nothing about which is which. */
const TELLING_AT_MOST = 8;
/** Where no list came or went, one that kept any record is the one in its place, however many have left it. */
const SAME_PLACE = 1e9;
const MOST_COMPARISONS = 2500;

/** Lists with the same records pair up in turn. Each other list goes to the one that most of its records are in. */
export function pairGroups(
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
    for (const clue of clues(group, after)) remembered(holders, clue, () => []).push(j);
  });
  const candidates = olds.flatMap((group, i) => {
    if (matches.has(i)) return [];
    const votes = new Map<number, number>();
    for (const clue of clues(group, before)) {
      const holding = holders.get(clue) ?? [];
      if (holding.length <= TELLING_AT_MOST) for (const j of holding) votes.set(j, (votes.get(j) ?? 0) + 1);
    }
    return Array.from(votes, ([j, count]) => ({
      i,
      j,
      count: i === j && olds.length === news.length ? count + SAME_PLACE : count,
    }));
  });
  for (const { i, j } of candidates.sort((a, b) => b.count - a.count)) {
    if (matches.has(i) || taken.has(j)) continue;
    matches.set(i, j);
    taken.add(j);
  }
  return Array.from(matches, ([i, j]) => [olds[i] as Group, news[j] as Group]);
}

/** First the equal records, then those with the same title, then those with much else in common. */
export function pairRecords(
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
    records.map((record) => passages[titleOf(record, passages)]?.key);
  pass((a, b) => commonSubsequence(hashes(a), hashes(b)));
  pass((a, b) => inTurn(hashes(a), hashes(b)));
  pass((a, b) => uniquely(titles(a, before), titles(b, after)));
  pass((a, b) => (a.length * b.length <= MOST_COMPARISONS ? byLikeness(a, b, before, after) : []));
  return [...matches];
}

/** The index of the passage that names a record: its first, but not a picture above the name. */
export function titleOf({ first, end }: Item, passages: readonly Passage[]): number {
  return end - first > 1 && passages[first]?.text === '' ? first + 1 : first;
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
