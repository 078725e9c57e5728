import diffSequences from '@jest/diff-sequences';
import { getOrCreate } from '../../get-or-create.ts';

/** An index in the older sequence and one in the newer. */
export type IndexPair = readonly [before: number, after: number];

const STEPS_PER_KEY = 40;
const FREE_STEPS = 20_000;
const MAX_SPLITS = 3;
const TOO_COSTLY = Symbol();

/** A long common subsequence in near-linear time: the longest, unless the two have little order in common. */
export function commonSubsequence<Key>(a: readonly Key[], b: readonly Key[], splits = 0): IndexPair[] {
  const matches: IndexPair[] = [];
  let start = 0;
  for (; start < a.length && start < b.length && a[start] === b[start]; start++) matches.push([start, start]);
  let tail = 0;
  while (start + tail < Math.min(a.length, b.length) && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;

  if (start + tail < Math.min(a.length, b.length)) {
    // Keys that the other side lacks can never match. Dropping them first makes unrelated pages cheap to compare.
    const shared = (own: readonly Key[], other: readonly Key[]): number[] => {
      const present = new Set(other.slice(start, other.length - tail));
      const indexes: number[] = [];
      for (let index = start; index < own.length - tail; index++)
        if (present.has(own[index] as Key)) indexes.push(index);
      return indexes;
    };
    const [inA, inB] = [shared(a, b), shared(b, a)];
    const [keysA, keysB] = [inA.map((index) => a[index]), inB.map((index) => b[index])];
    for (const [i, j] of myersWithinBudget(keysA, keysB) ?? byAnchors(keysA, keysB, splits)) {
      matches.push([inA[i] as number, inB[j] as number]);
    }
  }
  // On a tie, prefer the matches that keep their indexes, so that swapped values are reported and not swapped names.
  if (a.length === b.length) {
    const sameIndex: IndexPair[] = [];
    for (let index = start; index < a.length - tail; index++) if (a[index] === b[index]) sameIndex.push([index, index]);
    if (start + sameIndex.length >= matches.length) {
      matches.length = start;
      for (const match of sameIndex) matches.push(match);
    }
  }
  for (; tail > 0; tail--) matches.push([a.length - tail, b.length - tail]);
  return matches;
}

function myersWithinBudget<Key>(a: readonly Key[], b: readonly Key[]): IndexPair[] | undefined {
  const matches: IndexPair[] = [];
  let budget = FREE_STEPS + STEPS_PER_KEY * (a.length + b.length);
  const isCommon = (i: number, j: number): boolean => {
    if (--budget < 0) throw TOO_COSTLY;
    return a[i] === b[j];
  };
  try {
    diffSequences(a.length, b.length, isCommon, (length, i, j) => {
      for (let step = 0; step < length; step++) matches.push([i + step, j + step]);
    });
    return matches;
  } catch (error) {
    if (error !== TOO_COSTLY) throw error;
    return undefined;
  }
}

/** As in patience diff, anchors on keys that are unique on both sides (or evenly spaced), then solves each gap. */
function byAnchors<Key>(a: readonly Key[], b: readonly Key[], splits: number): IndexPair[] {
  if (splits >= MAX_SPLITS) return longestIncreasing(pairByOccurrence(a, b));
  const unique = pairUniqueKeys(a, b);
  const anchors = unique.length > 0 ? longestIncreasing(unique) : evenlySpread(a, b);
  return fillGaps(anchors, a, b, (x, y) => commonSubsequence(x, y, splits + 1));
}

function evenlySpread<Key>(a: readonly Key[], b: readonly Key[]): IndexPair[] {
  const anchors: IndexPair[] = [];
  for (let i = 100; i < a.length; i += 100) {
    const j = Math.round((i * b.length) / a.length);
    if (a[i] === b[j] && j > (anchors.at(-1)?.[1] ?? -1)) anchors.push([i, j]);
  }
  return anchors;
}

function indexesByKey<Key>(keys: readonly Key[]): Map<Key, number[]> {
  const indexes = new Map<Key, number[]>();
  for (const [index, key] of keys.entries()) getOrCreate(indexes, key, () => []).push(index);
  return indexes;
}

/** Matches the keys that occur exactly once on each side. */
export function pairUniqueKeys<Key>(a: readonly Key[], b: readonly Key[]): IndexPair[] {
  const inB = soleIndexes(b);
  const pairs: IndexPair[] = [];
  soleIndexes(a).forEach((i, key) => {
    const j = inB.get(key) ?? -1;
    if (i >= 0 && j >= 0) pairs.push([i, j]);
  });
  return pairs;
}

/** The index of each key, or -1 for one that occurs more than once. */
function soleIndexes<Key>(keys: readonly Key[]): Map<Key, number> {
  const indexes = new Map<Key, number>();
  for (let index = 0; index < keys.length; index++)
    indexes.set(keys[index] as Key, indexes.has(keys[index] as Key) ? -1 : index);
  return indexes;
}

/** Matches each key's first occurrences with each other, then its second, whatever their order. */
export function pairByOccurrence<Key>(a: readonly Key[], b: readonly Key[]): IndexPair[] {
  const waiting = indexesByKey(b);
  for (const indexes of waiting.values()) indexes.reverse();
  return a.flatMap((key, i): IndexPair[] => {
    const j = waiting.get(key)?.pop();
    return j === undefined ? [] : [[i, j]];
  });
}

function longestIncreasing(matches: readonly IndexPair[]): IndexPair[] {
  interface Chain {
    readonly match: IndexPair;
    readonly previous: Chain | undefined;
  }
  const ends: Chain[] = [];
  for (const match of matches) {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] as Chain).match[1] < match[1]) low = middle + 1;
      else high = middle;
    }
    ends[low] = { match, previous: ends[low - 1] };
  }
  const increasing: IndexPair[] = [];
  for (let link = ends.at(-1); link; link = link.previous) increasing.push(link.match);
  return increasing.reverse();
}

/** Calls `visit` for each gap before, between and after the matches, unless it is empty on both sides. */
export function eachGap(
  matches: readonly IndexPair[],
  lengthA: number,
  lengthB: number,
  visit: (fromA: number, toA: number, fromB: number, toB: number) => void,
): void {
  let [fromA, fromB] = [0, 0];
  for (const [i, j] of [...matches, [lengthA, lengthB] as const]) {
    if (i > fromA || j > fromB) visit(fromA, i, fromB, j);
    fromA = i + 1;
    fromB = j + 1;
  }
}

/** Adds what `solve` finds in each gap that has something on both sides. */
export function fillGaps<Value>(
  matches: readonly IndexPair[],
  a: readonly Value[],
  b: readonly Value[],
  solve: (a: Value[], b: Value[]) => readonly IndexPair[],
): IndexPair[] {
  const all = [...matches];
  eachGap(matches, a.length, b.length, (fromA, toA, fromB, toB) => {
    if (toA === fromA || toB === fromB) return;
    for (const [i, j] of solve(a.slice(fromA, toA), b.slice(fromB, toB))) all.push([fromA + i, fromB + j]);
  });
  return all.length > matches.length ? all.sort((x, y) => x[0] - y[0]) : all;
}
