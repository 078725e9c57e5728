import type { SearchText } from './page-text.ts';
import { forEachTerm } from './terms.ts';

/**
 * For each term, the pages that hold it. `terms` is sorted, and the postings of term `n` run from `starts[n]` to
 * `starts[n + 1]`. Flat arrays are stored and loaded as they are, with nothing to parse.
 */
export interface InvertedIndex {
  readonly terms: readonly string[];
  readonly starts: Uint32Array;
  readonly postings: Uint32Array;
}

/** A posting is the page's number, a bit for its title, and the term's weight in its text. Weight 0 is a menu's. */
export const POSTING = { pageShift: 12, inTitle: 0x800, weight: 0x7ff } as const;
export const MAX_INDEXED_PAGES = 2 ** (32 - POSTING.pageShift);
/** What each occurrence of a term adds. A link's text describes another page, and so counts for little. */
export const WEIGHTS = { text: 4, link: 1, heading: 16 } as const;

export const EMPTY_INDEX: InvertedIndex = { terms: [], starts: new Uint32Array(1), postings: new Uint32Array() };

const postingOf = (page: number, value: number): number => page * 2 ** POSTING.pageShift + value;

/** Makes an index of the pages that are kept from an older one, and of those that are added. */
export class IndexBuilder {
  readonly #postings = new Map<string, number[]>();

  /** `newNumbers` gives each page of the older index its number in this one, or -1 to drop it. */
  constructor({ terms, starts, postings }: InvertedIndex, newNumbers: ArrayLike<number>) {
    terms.forEach((term, at) => {
      const kept: number[] = [];
      for (const posting of postings.subarray(starts[at], starts[at + 1])) {
        const page = newNumbers[posting >>> POSTING.pageShift] ?? -1;
        if (page >= 0) kept.push(postingOf(page, posting & (POSTING.inTitle | POSTING.weight)));
      }
      if (kept.length > 0) this.#postings.set(term, kept);
    });
  }

  add(page: number, text: SearchText): void {
    const weights = new Map<string, number>();
    const weigh = (part: string, weight: number): void =>
      forEachTerm(part, (term) => weights.set(term, (weights.get(term) ?? 0) + weight));
    weigh(text.body, WEIGHTS.text);
    weigh(text.headings, WEIGHTS.heading - WEIGHTS.text);
    weigh(text.links, WEIGHTS.link - WEIGHTS.text);
    weigh(text.menus, 0);
    weigh(text.title, 0);
    const inTitle = new Set<string>();
    forEachTerm(text.title, (term) => inTitle.add(term));
    for (const [term, weight] of weights) {
      // A link that is only part of a word has no text to take its weight from.
      if (weight < 0) continue;
      const posting = postingOf(page, Math.min(weight, POSTING.weight) | (inTitle.has(term) ? POSTING.inTitle : 0));
      const known = this.#postings.get(term);
      // Joining makes a string of its own. A slice would keep the whole page in memory.
      if (known) known.push(posting);
      else this.#postings.set([...term].join(''), [posting]);
    }
  }

  finish(): InvertedIndex {
    const terms = [...this.#postings.keys()].sort();
    const lists = terms.map((term) => this.#postings.get(term) ?? []);
    const starts = new Uint32Array(terms.length + 1);
    const postings = new Uint32Array(lists.reduce((sum, { length }) => sum + length, 0));
    lists.forEach((list, at) => {
      postings.set(list, starts[at]);
      starts[at + 1] = (starts[at] ?? 0) + list.length;
    });
    return { terms, starts, postings };
  }
}
