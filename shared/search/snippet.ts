import type { TextRange } from '../html/splice.ts';
import { escapeRegExp } from '../text/escape.ts';
import { formsOf } from './rank.ts';
import { isUnspaced, termsOf } from './terms.ts';

export interface SnippetPiece {
  readonly text: string;
  readonly isMatch: boolean;
}

const LENGTH = 180;
const LEAD = 50;
/** Of each word, only so many places are weighed. */
const MAX_PLACES = 100;
const SPACED_LETTER = '[a-z\\d\\u00c0-\\u052f]';

interface Place extends TextRange {
  readonly word: number;
}

/** Finds a query's words in folded texts. */
export class QueryMatcher {
  readonly #words: RegExp[][];
  readonly #phrase: RegExp;

  constructor(words: readonly string[]) {
    const patternOf = (word: string): string => {
      if (isUnspaced(word)) return escapeRegExp(word);
      const { isPrefix, singular } = formsOf(word);
      const end = `(?!${SPACED_LETTER})`;
      const own = escapeRegExp(word) + (isPrefix ? `${SPACED_LETTER}*` : end);
      return `(?<!${SPACED_LETTER})(?:${own}${singular ? `|${escapeRegExp(singular)}${end}` : ''})`;
    };
    // A page may hold all the pairs of a word without spaces, but not in a row.
    this.#words = [...new Set(words)].map((word) =>
      [patternOf(word), termsOf(word).map(escapeRegExp).join('|')].map((pattern) => new RegExp(pattern, 'g')),
    );
    this.#phrase = new RegExp(words.map(patternOf).join('[^a-z\\d]{0,3}'), 'g');
  }

  /** How often the words stand in a row, up to `most`. */
  countPhrases(folded: string, most: number): number {
    let found = 0;
    for (const _match of folded.matchAll(this.#phrase)) if (++found >= most) break;
    return found;
  }

  /** The passage of `text` with the whole query, or else with the most of its words. The menus come last. */
  snippet(text: string, folded: string): SnippetPiece[] {
    const end = text.indexOf('\n');
    const inBody = this.#passage(text.slice(0, end), folded.slice(0, end));
    const inMenus = inBody.some(({ isMatch }) => isMatch)
      ? []
      : this.#passage(text.slice(end + 1), folded.slice(end + 1));
    return inMenus.some(({ isMatch }) => isMatch) ? inMenus : inBody;
  }

  #passage(text: string, folded: string): SnippetPiece[] {
    const phrase = folded.search(this.#phrase);
    const first = phrase >= 0 ? phrase : densest(this.#placesIn(folded));
    const from = Math.max(0, first - LEAD);
    const lead = from > 0 ? text.slice(from, first).replace(/^\S{0,25} |^[\udc00-\udfff]/, '') : text.slice(0, first);
    const start = first - lead.length;
    const passage = text.slice(start, start + LENGTH);
    const isCut = start + LENGTH < text.length;
    const shown = isCut ? passage.replace(/ \S{0,25}$|[\ud800-\udbff]$/, '') : passage;
    const pieces: SnippetPiece[] = [];
    let [done, before] = [0, start > 0 ? '… ' : ''];
    for (const place of this.#placesIn(folded.slice(start, start + shown.length))) {
      if (place.start < done) continue;
      pieces.push({ text: before + shown.slice(done, place.start), isMatch: false });
      pieces.push({ text: shown.slice(place.start, place.end), isMatch: true });
      [done, before] = [place.end, ''];
    }
    pieces.push({ text: before + shown.slice(done) + (isCut ? ' …' : ''), isMatch: false });
    return pieces.filter((piece) => piece.text);
  }

  #placesIn(folded: string): Place[] {
    const places = this.#words.flatMap((patterns, word) => {
      const found: Place[] = [];
      for (const pattern of patterns) {
        for (const { 0: match, index: start } of found.length > 0 ? [] : folded.matchAll(pattern)) {
          if (found.push({ word, start, end: start + match.length }) >= MAX_PLACES) break;
        }
      }
      return found;
    });
    return places.sort((a, b) => a.start - b.start);
  }
}

/** The start of the place after which the most different words follow soon. */
function densest(places: readonly Place[]): number {
  let [best, most] = [0, 0];
  places.forEach(({ start }, at) => {
    const near = places.slice(at, at + 30).filter(({ end }) => end <= start + LENGTH - LEAD);
    const { size } = new Set(near.map(({ word }) => word));
    if (size > most) [best, most] = [start, size];
  });
  return best;
}
