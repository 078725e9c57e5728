import { getOrCreate } from '../get-or-create.ts';

/** Scripts that put no spaces between words. Korean does, but joins endings to them. */
const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar', 'Tibetan']
  .map((script) => `\\p{scx=${script}}`)
  .join('');
const LETTER = '[\\p{L}\\p{N}\\p{M}]';
const SPACED_LETTER = `[${LETTER}--[${UNSPACED}]]`;
const RUN = new RegExp(`([${LETTER}&&[${UNSPACED}]]+)|${SPACED_LETTER}[${SPACED_LETTER}_]*`, 'gv');
const ASCII_WORD = /[a-z\d]\w*/g;
const BEYOND_LATIN = /[\u00c0-\u1fff\u2c00-\uffff]/;
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
const FOLDABLE = /[\u00c0-\u052f\u1e00-\u1fff\uff01-\uff9d]/g;
/** The pilcrow of a heading's own link, soft hyphens, joiners, and the vowel marks that Arabic and Hebrew are mostly written without. */
const OPTIONAL_MARKS = /¶|\u00ad|\u200b|\u200c|\u200d|\u2060|[\u0591-\u05bd]|[\u064b-\u0652]/g;
/** Longer runs are hashes and the like. They are found by their start. */
const MAX_TERM = 40;

/** It begins with the letters that Unicode does not take apart, but that people type plainly. */
const foldedLetters = new Map(Object.entries({ ς: 'σ', ı: 'i', ø: 'o', ł: 'l', đ: 'd' }));

function foldLetter(letter: string): string {
  const plain = letter.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  return plain.length === 1 ? plain : letter;
}

/** A text as it is stored, shown and searched. */
export function normalizeText(text: string): string {
  return text.normalize('NFC').replace(OPTIONAL_MARKS, '').replace(/\s+/g, ' ');
}

/** Without letter case and accents. The length stays, so an offset in the result is one in `text` too. */
export function fold(text: string): string {
  return text
    .replaceAll('İ', 'i')
    .toLowerCase()
    .replace(FOLDABLE, (letter) => getOrCreate(foldedLetters, letter, foldLetter));
}

export const isUnspaced = (word: string): boolean => STARTS_UNSPACED.test(word);

/** The words of a folded text. In a language without spaces, a word here runs to the next punctuation. */
export function wordsOf(folded: string): string[] {
  return folded.match(BEYOND_LATIN.test(folded) ? RUN : ASCII_WORD) ?? [];
}

/** The terms that a text must have to hold a word. Without spaces they are its pairs of letters, which need no dictionary. */
export function termsOf(word: string): string[] {
  if (!isUnspaced(word)) return [word.slice(0, MAX_TERM)];
  const letters = [...word];
  return letters.length === 1 ? letters : letters.slice(1).map((letter, at) => letters[at] + letter);
}

/** Calls `add` with each term under which a text is found. `pg_dump` is also found by `dump`. */
export function forEachTerm(text: string, add: (term: string) => void): void {
  for (const word of wordsOf(fold(text))) {
    if (word.charCodeAt(0) > 0x7f && isUnspaced(word)) {
      // A single letter is found as the start of a pair, which the last one lacks.
      for (const term of word.length > 1 ? [...termsOf(word), ...[...word].slice(-1)] : [word]) add(term);
      continue;
    }
    add(word.slice(0, MAX_TERM));
    if (word.includes('_')) for (const part of word.split('_')) if (part) add(part.slice(0, MAX_TERM));
  }
}
