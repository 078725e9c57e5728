import { escapeRegExp } from '../text/escape.ts';
import { hasUnspacedScript, oneSpelling } from './spelling.ts';

const LETTER = '[\\p{L}\\p{N}]';

/** Counts where any of the words or phrases stands whole in a text, in any letter case and spelling. */
export function wholeWordCounter(phrases: readonly string[]): (text: string) => number {
  const [bounded, anywhere]: [string[], string[]] = [[], []];
  for (const phrase of phrases.map((each) => oneSpelling(each).trim()).filter(Boolean)) {
    // Markup may stand anywhere in a word.
    const words = phrase.split(/\s+/).map((word) => [...word].map(escapeRegExp).join('\\x1f?'));
    (hasUnspacedScript(phrase) ? anywhere : bounded).push(words.join('[\\s\\x1f]+'));
  }
  if (bounded.length > 0) anywhere.push(`(?<!${LETTER})(?:${bounded.join('|')})(?!${LETTER})`);
  if (anywhere.length === 0) return () => 0;
  const pattern = new RegExp(anywhere.join('|'), 'giu');
  return (text) => oneSpelling(text).match(pattern)?.length ?? 0;
}
