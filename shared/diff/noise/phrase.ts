import { SEAM } from '../../page/block.ts';

export interface Found {
  readonly start: number;
  readonly end: number;
}

const visible = (text: string): string => text.replaceAll(SEAM, ' ');
const NOTHING: readonly Found[] = [];

/** Finds a pattern in any letter case. Its spaces are optional, because markup and styles may stand in for them. */
export function phraseFinder(pattern: string): (text: string) => readonly Found[] {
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
