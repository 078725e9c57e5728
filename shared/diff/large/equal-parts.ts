import { hashOf, mixHash } from '../../hash.ts';
import { commonSubsequence, type IndexPair } from '../match/sequence.ts';
import type { SourceParts } from '../read/source-parts.ts';

/** With more parts than this, one that equals another but has no equal neighbour is not worth the search. */
const MANY_PARTS = 300_000;
const FILTER_BITS = 27;

/** Parts whose source is the same on both pages, in the order of both. */
export function equalParts(older: SourceParts, newer: SourceParts): IndexPair[] {
  const [a, b] = [hashesOf(older), hashesOf(newer)];
  const [inA, inB] = [candidatesOf(a, b), candidatesOf(b, a)];
  const matches: IndexPair[] = [];
  const keysOf = (hashes: Int32Array, indexes: number[]): number[] => indexes.map((index) => hashes[index] as number);
  for (const [x, y] of commonSubsequence(keysOf(a, inA), keysOf(b, inB))) {
    const match: IndexPair = [inA[x] as number, inB[y] as number];
    if (sourceOf(older, match[0]) === sourceOf(newer, match[1])) matches.push(match);
  }
  return matches;
}

function sourceOf({ source, starts, ends }: SourceParts, index: number): string {
  return source.slice(starts[index], ends[index]);
}

/** Two bits are dropped, because V8 stores smaller integers without an allocation. */
function hashesOf({ source, starts, ends }: SourceParts): Int32Array {
  return new Int32Array(starts.length).map((_zero, index) => hashOf(source, starts[index], ends[index]) >>> 2);
}

/** The indexes of the parts that may be on the other page too. A bit set answers that in a fraction of a Set's time. */
function candidatesOf(own: Int32Array, other: Int32Array): number[] {
  const hasMany = Math.max(own.length, other.length) > MANY_PARTS;
  if (!hasMany) return [...own.keys()];
  const bitOf = (hashes: Int32Array, index: number): number =>
    mixHash(hashes[index - 1] ?? 0, hashes[index] ?? 0) >>> (32 - FILTER_BITS);
  const filter = new Uint8Array(2 ** FILTER_BITS / 8);
  for (let index = 0; index <= other.length; index++) {
    const bit = bitOf(other, index);
    filter[bit >> 3] = (filter[bit >> 3] as number) | (1 << (bit & 7));
  }
  const indexes: number[] = [];
  let sharesPrevious = false;
  for (let index = 0; index <= own.length; index++) {
    const bit = bitOf(own, index);
    const shares = ((filter[bit >> 3] as number) & (1 << (bit & 7))) !== 0;
    if (index > 0 && (shares || sharesPrevious)) indexes.push(index - 1);
    sharesPrevious = shares;
  }
  return indexes;
}
