import { escapeRegExp } from '../../text/escape.ts';
import { normalizeSpelling, UNSPACED_SCRIPT } from './spelling.ts';

/** Scripts without spaces have no word boundaries to look for, and Korean joins particles to its words. */
const LETTER = `(?!${UNSPACED_SCRIPT.source}|\\p{sc=Hangul})[\\p{L}\\p{N}\\p{M}]`;
const EDGE = `(?!(?<=${LETTER})${LETTER})`;

/**
 * Counts where any of the words or phrases stands whole in a text, in any letter case and spelling. With `wildcards`,
 * `*` stands for the rest of a word.
 */
export function wholeWordCounter(phrases: readonly string[], { wildcards = false } = {}): (text: string) => number {
  const letter = (each: string): string => (wildcards && each === '*' ? '\\S{0,40}' : escapeRegExp(each));
  // A node boundary may fall anywhere in a word.
  const word = (each: string): string => [...each.replace(/\*+/g, '*')].map(letter).join('\\x1f?');
  const patterns = phrases.flatMap(
    (phrase) => normalizeSpelling(phrase).match(/\S+/g)?.map(word).join('[\\s\\x1f]+') ?? [],
  );
  if (patterns.length === 0) return () => 0;
  const pattern = new RegExp(`${EDGE}(?:${patterns.join('|')})${EDGE}`, 'giu');
  return (text) => normalizeSpelling(text).match(pattern)?.length ?? 0;
}
