import { NODE_BOUNDARY } from '../../blocks/block.ts';
import type { TextRange } from '../../html/splice.ts';

const visible = (text: string): string => text.replaceAll(NODE_BOUNDARY, ' ');
const NOTHING: readonly TextRange[] = [];

/** Finds a pattern in any letter case. Its spaces are optional, because markup or styles may make the gaps. */
export function phraseFinder(pattern: string): (text: string) => readonly TextRange[] {
  let expression: RegExp | undefined;
  return (text) => {
    expression ??= new RegExp(pattern.replaceAll(' ', '[\\s\\x1f]{0,80}'), 'gi');
    if (text.search(expression) < 0) return NOTHING;
    return Array.from(text.matchAll(expression), ({ 0: phrase, index }) => ({
      start: index + phrase.length - visible(phrase).trimStart().length,
      end: index + visible(phrase).trimEnd().length,
    }));
  };
}
