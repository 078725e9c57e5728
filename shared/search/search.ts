import { count } from '../text/format.ts';
import type { InvertedIndex } from './inverted-index.ts';
import { rankPages } from './rank.ts';
import { QueryMatcher, type SnippetPiece } from './snippet.ts';
import { fold, normalizeText, wordsOf } from './terms.ts';

interface SearchablePage {
  /** Its file, from the copy's folder. */
  readonly path: string;
  /** Its address on the site, where that is known. */
  readonly url?: string;
  readonly title: string;
  /** Of its text. */
  readonly length: number;
}

export interface SearchHit extends Omit<SearchablePage, 'length'> {
  readonly snippet: readonly SnippetPiece[];
}

export interface SearchResults {
  /** How many pages were searched, and how many hold the words. */
  readonly pages: number;
  readonly total: number;
  readonly results: readonly SearchHit[];
}

interface SearchableCopy {
  readonly pages: readonly SearchablePage[];
  readonly index: InvertedIndex;
  /** Its body, a line break, and its menus. */
  textOf(page: number): string;
}

export const RESULTS_SHOWN = 20;
export const MAX_RESULTS = 1000;
const MAX_QUERY_LENGTH = 300;
/** The index has no positions, so the best pages are read to see whether the words stand in a row. */
const READ_FOR_PHRASE = 40;
const PHRASE_BOOST = 2;
const PHRASES_COUNTED = 10;
/** A text file in a copy is often the source of one of its pages. */
const NOT_A_PAGE = 0.6;

export function search({ pages, index, textOf }: SearchableCopy, query: string, limit = RESULTS_SHOWN): SearchResults {
  const words = wordsOf(fold(normalizeText(query.slice(0, MAX_QUERY_LENGTH))));
  const lengths = pages.map(({ length }) => length);
  const ranked = rankPages(index, lengths, words);
  const matcher = new QueryMatcher(words);
  const best = ranked.slice(0, Math.max(limit, READ_FOR_PHRASE)).map(({ page, score }, place) => {
    const about = pages[page] as SearchablePage;
    const text = textOf(page);
    const folded = fold(text);
    const inText = matcher.countPhrases(folded, PHRASES_COUNTED);
    const phrases = Math.sqrt(inText / PHRASES_COUNTED) + matcher.countPhrases(fold(about.title), 1);
    const boost = PHRASE_BOOST ** phrases * (/\.(?:txt|md)$/i.test(about.path) ? NOT_A_PAGE : 1);
    // Those further down keep their order, so that asking for more results never moves the first.
    return { about, text, folded, score: place < READ_FOR_PHRASE ? score * boost : -place };
  });
  const results = best
    .sort((a, b) => b.score - a.score || (a.about.path < b.about.path ? -1 : 1))
    .slice(0, limit)
    .map(({ about: { path, url, title }, text, folded }) => ({
      title,
      path,
      url,
      snippet: matcher.snippet(text, folded),
    }));
  return { pages: pages.length, total: ranked.length, results };
}

/** Such as `3 of 530 pages match.` */
export function describeResults({ pages, total }: SearchResults): string {
  if (total === 0) return `None of ${count(pages, 'page')} has all those words.`;
  return `${total.toLocaleString('en')} of ${count(pages, 'page')} ${total === 1 ? 'matches' : 'match'}.`;
}
