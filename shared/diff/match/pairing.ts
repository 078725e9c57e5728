import { getOrCreate } from '../../get-or-create.ts';
import type { Passage } from '../read/passage.ts';
import type { RecordList, StructureNode } from '../read/structure-node.ts';
import { similarity, type Token, tokensOf } from '../read/tokens.ts';
import { commonSubsequence, type IndexPair, pairByOccurrence, pairUniqueKeys } from './sequence.ts';

/** A key that occurs in more lists than this does not help to identify a list. */
const MAX_LISTS_PER_KEY = 8;
/** When the number of lists is unchanged, a list at the same index wins if it kept any record at all. */
const SAME_INDEX_BONUS = 1e9;
const MAX_COMPARISONS = 2500;

/** Pairs lists with equal records in order, then each remaining list with the one that shares most of its records. */
export function pairLists(
  olds: readonly RecordList[],
  news: readonly RecordList[],
  before: readonly Passage[],
  after: readonly Passage[],
): [RecordList, RecordList][] {
  const content = ({ records }: RecordList): number =>
    records.reduce((sum, { unorderedHash }) => sum + unorderedHash, 0);
  const keysOf = ({ records }: RecordList, passages: readonly Passage[]): Set<unknown> =>
    new Set(
      records.flatMap(({ unorderedHash, first, end }) => [unorderedHash, passages[first]?.key, passages[end - 1]?.key]),
    );
  const matches = new Map(commonSubsequence(olds.map(content), news.map(content)));
  const pairs = (): [RecordList, RecordList][] =>
    Array.from(matches, ([i, j]) => [olds[i] as RecordList, news[j] as RecordList]);
  if (matches.size === Math.min(olds.length, news.length)) return pairs();
  const taken = new Set(matches.values());

  const listsByKey = new Map<unknown, number[]>();
  news.forEach((list, j) => {
    if (taken.has(j)) return;
    for (const key of keysOf(list, after)) getOrCreate(listsByKey, key, () => []).push(j);
  });
  const candidates: { i: number; j: number; count: number }[] = [];
  const sameIndexBonus = olds.length === news.length ? SAME_INDEX_BONUS : 0;
  olds.forEach((list, i) => {
    if (matches.has(i)) return;
    const votes = new Map<number, number>();
    keysOf(list, before).forEach((key) => {
      const holding = listsByKey.get(key) ?? [];
      if (holding.length <= MAX_LISTS_PER_KEY) for (const j of holding) votes.set(j, (votes.get(j) ?? 0) + 1);
    });
    votes.forEach((count, j) => {
      candidates.push({ i, j, count: i === j ? count + sameIndexBonus : count });
    });
  });
  for (const { i, j } of candidates.sort((a, b) => b.count - a.count)) {
    if (matches.has(i) || taken.has(j)) continue;
    matches.set(i, j);
    taken.add(j);
  }
  return pairs();
}

/** Pairs equal records first, then records with the same title, then similar ones. */
export function pairRecords(
  olds: readonly StructureNode[],
  news: readonly StructureNode[],
  before: readonly Passage[],
  after: readonly Passage[],
): IndexPair[] {
  if (
    olds.length === news.length &&
    olds.every(({ unorderedHash }, index) => unorderedHash === news[index]?.unorderedHash)
  ) {
    return olds.map((_record, index) => [index, index]);
  }
  const matches = new Map<number, number>();
  const taken = new Set<number>();
  function pass(find: (olds: StructureNode[], news: StructureNode[]) => IndexPair[]): void {
    if (matches.size === Math.min(olds.length, news.length)) return;
    const freeOlds = [...olds.keys()].filter((i) => !matches.has(i));
    const freeNews = [...news.keys()].filter((j) => !taken.has(j));
    for (const [x, y] of find(
      freeOlds.map((i) => olds[i] as StructureNode),
      freeNews.map((j) => news[j] as StructureNode),
    )) {
      const [i, j] = [freeOlds[x] as number, freeNews[y] as number];
      if (matches.has(i) || taken.has(j)) continue;
      matches.set(i, j);
      taken.add(j);
    }
  }
  const hashes = (records: StructureNode[]): number[] => records.map(({ unorderedHash }) => unorderedHash);
  const titles = (records: StructureNode[], passages: readonly Passage[]): unknown[] =>
    records.map((record) => passages[titleOf(record, passages)]?.key);
  pass((a, b) => commonSubsequence(hashes(a), hashes(b)));
  pass((a, b) => pairByOccurrence(hashes(a), hashes(b)));
  pass((a, b) => pairUniqueKeys(titles(a, before), titles(b, after)));
  pass((a, b) => (a.length * b.length <= MAX_COMPARISONS ? pairBySimilarity(a, b, before, after) : []));
  return [...matches];
}

/** The index of a record's title: its first passage, or its second when the first is only a picture. */
export function titleOf({ first, end }: StructureNode, passages: readonly Passage[]): number {
  return end - first > 1 && passages[first]?.text === '' ? first + 1 : first;
}

function pairBySimilarity(
  a: StructureNode[],
  b: StructureNode[],
  before: readonly Passage[],
  after: readonly Passage[],
): IndexPair[] {
  const words = ({ first, end }: StructureNode, passages: readonly Passage[]): Token[] =>
    passages.slice(first, Math.min(end, first + 12)).flatMap((passage) => tokensOf(passage).slice(0, 50));
  const [wordsA, wordsB] = [a.map((record) => words(record, before)), b.map((record) => words(record, after))];
  return wordsA
    .flatMap((one, i) => wordsB.map((other, j) => ({ i, j, score: similarity(one, other) })))
    .filter(({ score }) => score > 0.6)
    .sort((x, y) => y.score - x.score || Math.abs(x.i - x.j) - Math.abs(y.i - y.j))
    .map(({ i, j }) => [i, j]);
}
