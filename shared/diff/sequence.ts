import diffSequences from '@jest/diff-sequences';

/** An index in the older sequence and one in the newer. */
export type Match = readonly [before: number, after: number];

const STEPS_AN_ELEMENT = 40;
const FREE_STEPS = 20_000;
const MOST_SPLITS = 3;
const TOO_COSTLY = Symbol();

/** A long common subsequence in near-linear time: the longest, unless the two have little order in common. */
export function commonSubsequence<Key>(a: readonly Key[], b: readonly Key[], splits = 0): Match[] {
  const matches: Match[] = [];
  let start = 0;
  for (; start < a.length && start < b.length && a[start] === b[start]; start++) matches.push([start, start]);
  let tail = 0;
  while (start + tail < Math.min(a.length, b.length) && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;

  if (start + tail < Math.min(a.length, b.length)) {
    // What the other side lacks can never match, and dropping it makes unrelated pages cheap.
    const shared = (own: readonly Key[], other: readonly Key[]): number[] => {
      const present = new Set(other.slice(start, other.length - tail));
      const indexes: number[] = [];
      for (let index = start; index < own.length - tail; index++)
        if (present.has(own[index] as Key)) indexes.push(index);
      return indexes;
    };
    const [inA, inB] = [shared(a, b), shared(b, a)];
    const [keysA, keysB] = [inA.map((index) => a[index]), inB.map((index) => b[index])];
    for (const [i, j] of exactly(keysA, keysB) ?? byAnchors(keysA, keysB, splits)) {
      matches.push([inA[i] as number, inB[j] as number]);
    }
  }
  // Of two equally long answers, the one that leaves everything in its place reads best: values swapped, not names.
  if (a.length === b.length) {
    const steady: Match[] = [];
    for (let index = start; index < a.length - tail; index++) if (a[index] === b[index]) steady.push([index, index]);
    if (start + steady.length >= matches.length) {
      matches.length = start;
      for (const match of steady) matches.push(match);
    }
  }
  for (; tail > 0; tail--) matches.push([a.length - tail, b.length - tail]);
  return matches;
}

function exactly<Key>(a: readonly Key[], b: readonly Key[]): Match[] | undefined {
  const matches: Match[] = [];
  let budget = FREE_STEPS + STEPS_AN_ELEMENT * (a.length + b.length);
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

/** Fixes the elements that occur once on each side, or else evenly spread ones, and solves the gaps apart. */
function byAnchors<Key>(a: readonly Key[], b: readonly Key[], splits: number): Match[] {
  const [placesA, placesB] = [placesOf(a), placesOf(b)];
  const unique: Match[] = [];
  for (const [key, places] of placesA) {
    const others = placesB.get(key);
    if (places.length === 1 && others?.length === 1) unique.push([places[0] as number, others[0] as number]);
  }
  if (splits >= MOST_SPLITS) return longestRising(inTurn(a, b));
  const anchors = unique.length > 0 ? longestRising(unique) : evenlySpread(a, b);
  return fillGaps(anchors, a, b, (x, y) => commonSubsequence(x, y, splits + 1));
}

function evenlySpread<Key>(a: readonly Key[], b: readonly Key[]): Match[] {
  const anchors: Match[] = [];
  for (let i = 100; i < a.length; i += 100) {
    const j = Math.round((i * b.length) / a.length);
    if (a[i] === b[j] && j > (anchors.at(-1)?.[1] ?? -1)) anchors.push([i, j]);
  }
  return anchors;
}

export function placesOf<Key>(keys: readonly Key[]): Map<Key, number[]> {
  const places = new Map<Key, number[]>();
  keys.forEach((key, index) => {
    const known = places.get(key);
    if (known) known.push(index);
    else places.set(key, [index]);
  });
  return places;
}

/** Matches each key's first occurrences with each other, then its second, whatever their order. */
export function inTurn<Key>(a: readonly Key[], b: readonly Key[]): Match[] {
  const waiting = placesOf(b);
  for (const places of waiting.values()) places.reverse();
  return a.flatMap((key, i): Match[] => {
    const j = waiting.get(key)?.pop();
    return j === undefined ? [] : [[i, j]];
  });
}

function longestRising(matches: readonly Match[]): Match[] {
  interface Link {
    readonly match: Match;
    readonly previous: Link | undefined;
  }
  const ends: Link[] = [];
  for (const match of matches) {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] as Link).match[1] < match[1]) low = middle + 1;
      else high = middle;
    }
    ends[low] = { match, previous: ends[low - 1] };
  }
  const rising: Match[] = [];
  for (let link = ends.at(-1); link; link = link.previous) rising.push(link.match);
  return rising.reverse();
}

/** Calls `visit` for the stretch before each match and after the last, where either side has anything. */
export function eachGap(
  matches: readonly Match[],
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
export function fillGaps<Element>(
  matches: readonly Match[],
  a: readonly Element[],
  b: readonly Element[],
  solve: (a: Element[], b: Element[]) => readonly Match[],
): Match[] {
  const all = [...matches];
  eachGap(matches, a.length, b.length, (fromA, toA, fromB, toB) => {
    if (toA === fromA || toB === fromB) return;
    for (const [i, j] of solve(a.slice(fromA, toA), b.slice(fromB, toB))) all.push([fromA + i, fromB + j]);
  });
  return all.length > matches.length ? all.sort((x, y) => x[0] - y[0]) : all;
}
