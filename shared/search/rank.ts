import { type InvertedIndex, POSTING, WEIGHTS } from './inverted-index.ts';
import { isUnspaced, termsOf } from './terms.ts';

/** The constants of BM25. */
const [SATURATION, LENGTH_EFFECT] = [1.2, 0.5];
/** What a term adds beside its text's share, which is below 1. */
const [IN_TITLE, IN_MENU] = [0.4, 1e-6];
/** A word that only begins like the one asked for, as "tides" does for "tide", counts for this much. */
const INEXACT = 0.5;
const MIN_PREFIX = 3;

interface RankedPage {
  readonly page: number;
  readonly score: number;
}

/** A word also matches longer ones, and a plural its singular. Numbers and very short words match only themselves. */
export function formsOf(word: string): { readonly isPrefix: boolean; readonly singular?: string } {
  if (isUnspaced(word)) return { isPrefix: true };
  const isPrefix = word.length >= MIN_PREFIX && !/\d$/.test(word);
  return { isPrefix, singular: /^\D{3,}[^s]s$/.test(word) ? word.slice(0, -1) : undefined };
}

/** The pages that hold every word, the best first. `lengths` has the length of each page's text. */
export function rankPages(index: InvertedIndex, lengths: readonly number[], words: readonly string[]): RankedPage[] {
  const average = lengths.reduce((sum, length) => sum + length, 0) / lengths.length || 1;
  const norms = Float64Array.from(lengths, (length) => 1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / average);
  const terms = [...new Set(words.flatMap(termsOf))];
  const scores = new Float64Array(lengths.length);
  const inContent = new Uint16Array(lengths.length);
  const found = new Uint16Array(lengths.length);
  for (const term of terms) {
    const matches = matchesOf(index, norms, term);
    const holders = matches.reduce((sum, match) => sum + Number(match > IN_MENU), 0);
    const rarity = Math.log(1 + (lengths.length - holders + 0.5) / (holders + 0.5));
    matches.forEach((match, page) => {
      if (match === 0) return;
      scores[page] = (scores[page] ?? 0) + rarity * match;
      found[page] = (found[page] ?? 0) + 1;
      if (match > IN_MENU) inContent[page] = (inContent[page] ?? 0) + 1;
    });
  }
  const all = [...lengths.keys()].filter((page) => terms.length > 0 && found[page] === terms.length);
  // A word in the menu of every page is found there only when no page says it otherwise.
  const proper = all.filter((page) => inContent[page] === terms.length);
  return (proper.length > 0 ? proper : all)
    .map((page) => ({ page, score: scores[page] ?? 0 }))
    .sort((a, b) => b.score - a.score);
}

/** How well each page matches one term, or 0. */
function matchesOf({ terms, starts, postings }: InvertedIndex, norms: Float64Array, term: string): Float64Array {
  const matches = new Float64Array(norms.length);
  function add(at: number, share: number): void {
    for (let next = starts[at] ?? 0, end = starts[at + 1] ?? 0; next < end; next++) {
      const posting = postings[next] ?? 0;
      const page = posting >>> POSTING.pageShift;
      const frequency = (posting & POSTING.weight) / WEIGHTS.text;
      const inText = frequency / (frequency + SATURATION * (norms[page] ?? 1));
      const match = share * (inText + (posting & POSTING.inTitle ? IN_TITLE : 0));
      matches[page] = Math.max(matches[page] ?? 0, match, IN_MENU);
    }
  }
  const { isPrefix, singular } = formsOf(term);
  for (let at = firstFrom(terms, term); isPrefix ? terms[at]?.startsWith(term) : terms[at] === term; at++) {
    add(at, terms[at] === term || isUnspaced(term) ? 1 : INEXACT);
  }
  if (singular && terms[firstFrom(terms, singular)] === singular) add(firstFrom(terms, singular), INEXACT);
  return matches;
}

/** The place of the first term that does not sort before `term`. */
function firstFrom(terms: readonly string[], term: string): number {
  let [low, high] = [0, terms.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((terms[middle] ?? '') < term) low = middle + 1;
    else high = middle;
  }
  return low;
}
