import type { TextRange } from '../../html/splice.ts';

const WINDOW = 4000;
/** More than a phrase and what its rule looks at around it. */
const OVERLAP = 500;
const LONG_TEXT = 100_000;

/** Searches a very long text in pieces, so that a hint in one place does not run its costly rules on all the rest. */
export function findInWindows(text: string, find: (text: string) => readonly TextRange[]): readonly TextRange[] {
  if (text.length <= LONG_TEXT) return find(text);
  const found: TextRange[] = [];
  for (let at = 0; at < text.length; at += WINDOW) {
    const from = Math.max(0, at - OVERLAP);
    for (const { start, end } of find(text.slice(from, at + WINDOW + OVERLAP)))
      if (from + start >= at && from + start < at + WINDOW) found.push({ start: from + start, end: from + end });
  }
  return found;
}
