import { NODE_BOUNDARY } from '../../blocks/block.ts';
import { differsOnlyInSpacing } from '../noise/spelling.ts';
import type { PageContent } from '../read/content.ts';
import type { Passage } from '../read/passage.ts';
import { similarity, tokensOf } from '../read/tokens.ts';
import { titleOf } from './pairing.ts';
import { changedPosition, changedRecord, shiftedLines } from './position.ts';
import type { MatchedRecords, RecordPair } from './records.ts';
import { commonSubsequence, eachGap, fillGaps, type IndexPair } from './sequence.ts';

/** A passage that was edited, added or removed. */
export interface Alignment {
  readonly before?: Passage;
  readonly after?: Passage;
  /** For an edited passage: the title of the row or card that holds it. */
  readonly title?: Passage;
  /** For a removed passage: the nearest unchanged passages around it, each as [older, newer]. */
  readonly previous?: readonly [Passage, Passage];
  readonly next?: readonly [Passage, Passage];
}

type SamePosition = (before: Passage, after: Passage) => boolean;

/** Two passages that are at least this similar count as one edited passage. */
export const EDIT_SIMILARITY = 0.4;
/** How many passages to search on each side for an edited version. The bound keeps a long rewrite linear. */
const SEARCH_WINDOW = 30;

/** The passages that differ, in the order of the newer page. */
export function align(newer: PageContent, records: MatchedRecords): Alignment[] {
  const after = newer.passages;
  const { reordered: before, pairBefore, pairAfter, moved } = records;
  const displaced = new Set(moved);
  const keptPosition: SamePosition = (a, b) => !displaced.has(a) && !changedPosition(a.block, b.block);
  const samePosition: SamePosition = (a, b) =>
    keptPosition(a, b) && !changedRecord(a, b, pairBefore[a.index], pairAfter[b.index]);

  // The first pass matches only text that kept its record and column, so that "In stock" never matches another row's.
  const ids = new Map<string, number>();
  const positionKey = (passage: Passage, pair?: RecordPair): number => {
    const id = ids.get(passage.key) ?? ids.size;
    ids.set(passage.key, id);
    return (id * (after.length * 2 + 1) + (pair?.id ?? 0)) * 256 + ((passage.block.cell?.column ?? 0) % 256);
  };
  const keys = (passages: readonly Passage[]): string[] => passages.map(({ key }) => key);
  const unmoved = commonSubsequence(
    before.map((passage) => positionKey(passage, pairBefore[passage.index])),
    after.map((passage) => positionKey(passage, pairAfter[passage.index])),
  );
  for (const line of shiftedLines(unmoved, before, after)) displaced.add(line);
  const equal = fillGaps(
    unmoved.filter(([i, j]) => keptPosition(before[i] as Passage, after[j] as Passage)),
    before,
    after,
    (a, b) => commonSubsequence(keys(a), keys(b)).filter(([i, j]) => samePosition(a[i] as Passage, b[j] as Passage)),
  );

  const alignments: Alignment[] = [];
  const both = (i: number, j: number): [Passage, Passage] | undefined => before[i] && after[j] && [before[i], after[j]];
  eachGap(equal, before.length, after.length, (fromA, toA, fromB, toB) => {
    const [headA, headB] = countReflowed(before.slice(fromA, toA), after.slice(fromB, toB), samePosition, false);
    const [startA, startB] = [fromA + headA, fromB + headB];
    const [tailA, tailB] = countReflowed(
      before.slice(startA, toA).reverse(),
      after.slice(startB, toB).reverse(),
      samePosition,
      true,
    );
    const [a, b] = [before.slice(startA, toA - tailA), after.slice(startB, toB - tailB)];
    let [i, j] = [0, 0];
    for (const [x, y] of [...pairEdits(a, b, samePosition), [a.length, b.length] as const]) {
      const [previous, next] = [both(startA + i - 1, startB + j - 1), both(startA + x, startB + y)];
      for (; i < x; i++) alignments.push({ before: a[i], previous, next });
      for (; j < y; j++) alignments.push({ after: b[j] });
      const [one, other] = [a[i++], b[j++]];
      if (!one || !other || sameText([one], [other])) continue;
      const record = pairAfter[other.index]?.record;
      alignments.push({ before: one, after: other, title: record && after[titleOf(record, after)] });
    }
  });
  return alignments;
}

/** A key has no white space but single spaces. */
function lengthWithoutSpaces(key: string): number {
  let length = 0;
  for (let at = 0; at < key.length; at++) if (key.charCodeAt(at) !== 0x20) length++;
  return length;
}

function sameText(a: readonly Passage[], b: readonly Passage[]): boolean {
  return ([[], ['time'], ['time', 'age']] as const).some((without) => {
    const maskedText = (passages: readonly Passage[]): string =>
      passages.map((each) => each.maskedText(without)).join(NODE_BOUNDARY);
    return differsOnlyInSpacing(maskedText(a), maskedText(b));
  });
}

/** Counts the passages at the start of each side whose text is the same, and was only split, joined or respaced. */
function countReflowed(
  a: readonly Passage[],
  b: readonly Passage[],
  samePosition: SamePosition,
  backwards: boolean,
): [number, number] {
  const size = (passage?: Passage): number => (passage ? lengthWithoutSpaces(passage.key) : Infinity);
  let [i, j] = [0, 0];
  while (i < a.length && j < b.length) {
    let [x, y] = [i + 1, j + 1];
    let excess = size(a[i]) - size(b[j]);
    if (excess > 0) while (excess > 0) excess -= size(b[y++]);
    else while (excess < 0) excess += size(a[x++]);
    const [one, other] = [a.slice(i, x), b.slice(j, y)];
    if (backwards) for (const side of [one, other]) side.reverse();
    if (excess !== 0 || !one.every((p) => other.every((q) => samePosition(p, q))) || !sameText(one, other)) break;
    [i, j] = [x, y];
  }
  return [i, j];
}

/** Pairs each removed passage with the added passage that is its edited version, if there is one. */
function pairEdits(a: readonly Passage[], b: readonly Passage[], samePosition: SamePosition): IndexPair[] {
  const score = (i: number, j: number): number => {
    const [one, other] = [a[i], b[j]];
    const similar = one && other && samePosition(one, other) ? similarity(tokensOf(one), tokensOf(other)) : 0;
    return similar >= EDIT_SIMILARITY ? similar : 0;
  };
  const similar: IndexPair[] = [];
  for (let [i, from] = [0, 0]; i < a.length && from < b.length; i++) {
    let [best, bestScore] = [-1, 0];
    const middle = Math.max(from, Math.min(from + i - (similar.at(-1)?.[0] ?? -1) - 1, b.length - 1));
    for (
      let j = Math.max(from, middle - SEARCH_WINDOW);
      j < Math.min(b.length, middle + SEARCH_WINDOW) && bestScore < 0.9;
      j++
    ) {
      const found = score(i, j);
      if (found > bestScore) [best, bestScore] = [j, found];
    }
    if (
      best < 0 ||
      [1, 2, 3].some((step) => score(i + step, best) > bestScore && score(i + step, best + step) < bestScore)
    )
      continue;
    similar.push([i, best]);
    from = best + 1;
  }
  // Dissimilar passages still pair up when one replaced the other in the same position: "In stock" and "Sold out".
  return fillGaps(similar, a, b, (removed, added) =>
    removed.flatMap((one, step): IndexPair[] => {
      const other = added[step];
      const replaces =
        removed.length === added.length && other?.block.box.tag === one.block.box.tag && samePosition(one, other);
      return replaces ? [[step, step]] : [];
    }),
  );
}
