import { SEAM } from '../page/block.ts';
import { outlineOf } from './outline.ts';
import { titleOf } from './pairing.ts';
import type { Passage } from './passage.ts';
import { changedPlace, changedRecord, shiftedLines } from './placement.ts';
import type { Reading } from './reading.ts';
import { matchRecords, type RecordPair } from './records.ts';
import { commonSubsequence, eachGap, fillGaps, type Match } from './sequence.ts';
import { readsAlike, squeezed } from './spelling.ts';
import { likeness, tokensOf } from './tokens.ts';

/** A passage that was edited, added or removed. */
export interface Alignment {
  readonly before?: Passage;
  readonly after?: Passage;
  /** What names the row or card that an edited one is in. */
  readonly title?: Passage;
  /** For a removed one: the nearest passages around it that are on both sides, older first. */
  readonly previous?: readonly [Passage, Passage];
  readonly next?: readonly [Passage, Passage];
}

type InPlace = (before: Passage, after: Passage) => boolean;

/** Above this, two passages are one that was edited. */
export const EDITED = 0.4;
/** How far apart in a long changed stretch the two versions of a passage are sought. */
const REACH = 30;

/** The passages that differ, in the order of the newer page. */
export function align(older: Reading, newer: Reading): Alignment[] {
  const after = newer.blocks;
  const {
    reordered: before,
    pairBefore,
    pairAfter,
    moved,
  } = matchRecords(
    { outline: outlineOf(older), passages: older.blocks },
    { outline: outlineOf(newer), passages: after },
  );
  const displaced = new Set(moved);
  const stays: InPlace = (a, b) => !displaced.has(a) && !changedPlace(a.block, b.block);
  const inPlace: InPlace = (a, b) => stays(a, b) && !changedRecord(a, b, pairBefore[a.index], pairAfter[b.index]);

  // First only what stayed in its record and column, so that "In stock" is not taken for another row's.
  const ids = new Map<string, number>();
  const placed = (passage: Passage, pair?: RecordPair): number => {
    const id = ids.get(passage.key) ?? ids.size;
    ids.set(passage.key, id);
    return (id * (after.length * 2 + 1) + (pair?.id ?? 0)) * 256 + ((passage.block.cell?.column ?? 0) % 256);
  };
  const keys = (passages: readonly Passage[]): string[] => passages.map(({ key }) => key);
  const steady = commonSubsequence(
    before.map((passage) => placed(passage, pairBefore[passage.index])),
    after.map((passage) => placed(passage, pairAfter[passage.index])),
  );
  for (const line of shiftedLines(steady, before, after)) displaced.add(line);
  const equal = fillGaps(
    steady.filter(([i, j]) => stays(before[i] as Passage, after[j] as Passage)),
    before,
    after,
    (a, b) => commonSubsequence(keys(a), keys(b)).filter(([i, j]) => inPlace(a[i] as Passage, b[j] as Passage)),
  );

  const alignments: Alignment[] = [];
  const both = (i: number, j: number): [Passage, Passage] | undefined => before[i] && after[j] && [before[i], after[j]];
  eachGap(equal, before.length, after.length, (fromA, toA, fromB, toB) => {
    const [headA, headB] = reflowed(before.slice(fromA, toA), after.slice(fromB, toB), inPlace, false);
    const [startA, startB] = [fromA + headA, fromB + headB];
    const [tailA, tailB] = reflowed(
      before.slice(startA, toA).reverse(),
      after.slice(startB, toB).reverse(),
      inPlace,
      true,
    );
    const [a, b] = [before.slice(startA, toA - tailA), after.slice(startB, toB - tailB)];
    let [i, j] = [0, 0];
    for (const [x, y] of [...pairEdits(a, b, inPlace), [a.length, b.length] as const]) {
      const [previous, next] = [both(startA + i - 1, startB + j - 1), both(startA + x, startB + y)];
      for (; i < x; i++) alignments.push({ before: a[i], previous, next });
      for (; j < y; j++) alignments.push({ after: b[j] });
      const [one, other] = [a[i++], b[j++]];
      if (!one || !other || sameWording([one], [other])) continue;
      const record = pairAfter[other.index]?.record;
      alignments.push({ before: one, after: other, title: record && after[titleOf(record, after)] });
    }
  });
  return alignments;
}

function sameWording(a: readonly Passage[], b: readonly Passage[]): boolean {
  return ([[], ['time'], ['time', 'age']] as const).some((without) => {
    const wording = (passages: readonly Passage[]): string => passages.map((each) => each.wording(without)).join(SEAM);
    return readsAlike(wording(a), wording(b));
  });
}

/** How many passages at the start of each side say the same, and were only split, joined or spaced otherwise. */
function reflowed(
  a: readonly Passage[],
  b: readonly Passage[],
  inPlace: InPlace,
  backwards: boolean,
): [number, number] {
  const size = (passage?: Passage): number => (passage ? squeezed(passage.key).length : Infinity);
  let [i, j] = [0, 0];
  while (i < a.length && j < b.length) {
    let [x, y] = [i + 1, j + 1];
    let excess = size(a[i]) - size(b[j]);
    if (excess > 0) while (excess > 0) excess -= size(b[y++]);
    else while (excess < 0) excess += size(a[x++]);
    const [one, other] = [a.slice(i, x), b.slice(j, y)];
    if (backwards) for (const side of [one, other]) side.reverse();
    if (excess !== 0 || !one.every((p) => other.every((q) => inPlace(p, q))) || !sameWording(one, other)) break;
    [i, j] = [x, y];
  }
  return [i, j];
}

/** Which of the removed and added passages are versions of one another. */
function pairEdits(a: readonly Passage[], b: readonly Passage[], inPlace: InPlace): Match[] {
  const score = (i: number, j: number): number => {
    const [one, other] = [a[i], b[j]];
    const alike = one && other && inPlace(one, other) ? likeness(tokensOf(one), tokensOf(other)) : 0;
    return alike >= EDITED ? alike : 0;
  };
  const alike: Match[] = [];
  for (let [i, from] = [0, 0]; i < a.length && from < b.length; i++) {
    let [best, bestScore] = [-1, 0];
    const middle = Math.max(from, Math.min(from + i - (alike.at(-1)?.[0] ?? -1) - 1, b.length - 1));
    for (let j = Math.max(from, middle - REACH); j < Math.min(b.length, middle + REACH) && bestScore < 0.9; j++) {
      const found = score(i, j);
      if (found > bestScore) [best, bestScore] = [j, found];
    }
    if (
      best < 0 ||
      [1, 2, 3].some((step) => score(i + step, best) > bestScore && score(i + step, best + step) < bestScore)
    )
      continue;
    alike.push([i, best]);
    from = best + 1;
  }
  // What is left pairs up where it took the very place of the other, as "Sold out" does that of "In stock".
  return fillGaps(alike, a, b, (gone, come) =>
    gone.flatMap((one, step): Match[] => {
      const other = come[step];
      const faces = gone.length === come.length && other?.block.box.tag === one.block.box.tag && inPlace(one, other);
      return faces ? [[step, step]] : [];
    }),
  );
}
