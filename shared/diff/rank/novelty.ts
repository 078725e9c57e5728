import { hashOf, mixHash } from '../../hash.ts';
import type { Passage } from '../read/passage.ts';

/** Scripts without spaces are compared by character. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}\p{M}]+/gu;
/** The start of a passage is enough to recognise it. */
const SAMPLE_LENGTH = 1500;

/** The hashes of each run of three words in a passage, or of all its words when it has fewer. */
function shinglesOf({ block }: Passage): number[] {
  const words = (block.raw.slice(0, SAMPLE_LENGTH).toLowerCase().match(WORD) ?? []).map((word) => hashOf(word));
  // The shift makes small integers, which are stored without allocation.
  const shingleAt = (at: number): number =>
    mixHash(mixHash(words[at] ?? 0, words[at + 1] ?? 0), words[at + 2] ?? 0) >> 2;
  return words.length < 3 ? [shingleAt(0)] : words.slice(2).map((_, at) => shingleAt(at));
}

/**
 * Tells how much of a passage's wording is not in `others`, from 0 to 1. A paragraph that was only moved, split or given
 * other markup has none, although the comparison reports it as removed and added.
 */
export function noveltyAgainst(others: readonly Passage[]): (passage: Passage) => number {
  let cached: Set<number> | undefined;
  return (passage) => {
    if (others.length === 0) return 1;
    cached ??= new Set(others.flatMap(shinglesOf));
    const known = cached;
    const shingles = shinglesOf(passage);
    return shingles.filter((shingle) => !known.has(shingle)).length / shingles.length;
  };
}
