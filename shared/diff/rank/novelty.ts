import { hashOf, mixHash } from '../../hash.ts';
import type { Passage } from '../read/passage.ts';

/** Scripts without spaces are compared by character. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}\p{M}]+/gu;
/** The start of a passage is enough to recognise it. */
const SAMPLE_LENGTH = 1500;
const SENTENCE_LENGTH = 60;
const MAX_SEARCHED = 10_000;

/** The hashes of each run of three words in a passage, or of all its words when it has fewer. */
function shinglesOf({ block }: Passage): number[] {
  const words = (block.raw.slice(0, SAMPLE_LENGTH).toLowerCase().match(WORD) ?? []).map((word) => hashOf(word));
  // The shift makes small integers, which are stored without allocation.
  const shingleAt = (at: number): number =>
    mixHash(mixHash(words[at] ?? 0, words[at + 1] ?? 0), words[at + 2] ?? 0) >> 2;
  return words.length < 3 ? [shingleAt(0)] : words.slice(2).map((_, at) => shingleAt(at));
}

/**
 * Tells how much of a passage's wording is not in the other version, from 0 to 1. `others` are that version's
 * changed passages, and `all` its whole page. A paragraph that was only moved, repeated, split or given other
 * markup has none, although the comparison reports it.
 */
export function noveltyAgainst(others: readonly Passage[], all: readonly Passage[]): (passage: Passage) => number {
  let hashes: Set<number> | undefined;
  let cached: Set<number> | undefined;
  return (passage) => {
    hashes ??= new Set(all.slice(0, MAX_SEARCHED).map(({ hash }) => hash));
    // A short text, such as "Sold out", is news each time that it appears.
    if (passage.key.length > SENTENCE_LENGTH && hashes.has(passage.hash)) return 0;
    if (others.length === 0) return 1;
    cached ??= new Set(others.flatMap(shinglesOf));
    const known = cached;
    const shingles = shinglesOf(passage);
    return shingles.filter((shingle) => !known.has(shingle)).length / shingles.length;
  };
}
