import { commonSubsequence, eachGap } from '../diff/match/sequence.ts';
import { LIMITS } from '../limits.ts';

interface DifferenceLine {
  /** A `gap` stands for equal lines that are not shown. */
  readonly kind: 'same' | 'removed' | 'added' | 'gap';
  readonly text: string;
}

/** What a copy would change in the file that it replaces. */
export interface TextDifference {
  readonly lines: readonly DifferenceLine[];
  /** Why there are no lines, or not all. */
  readonly note?: string;
}

const CONTEXT_LINES = 2;
const LINE_CHARACTERS = 400;
const CONTEXT_CHARACTERS = 60;

export function textDifference(before: string, after: string): TextDifference {
  const [old, now] = [before.split(/\r\n?|\n/), after.split(/\r\n?|\n/)];
  const lines: DifferenceLine[] = [];
  let shownUpTo = 0;
  const showEqual = (end: number, { isLast = false } = {}): void => {
    const trailing = lines.length > 0 ? Math.min(end, shownUpTo + CONTEXT_LINES) : 0;
    const leading = isLast ? end : Math.max(trailing, end - CONTEXT_LINES);
    for (const text of old.slice(shownUpTo, trailing)) lines.push({ kind: 'same', text: excerptOf(text) });
    if (leading > trailing) lines.push({ kind: 'gap', text: '' });
    for (const text of old.slice(leading, end)) lines.push({ kind: 'same', text: excerptOf(text) });
  };
  eachGap(commonSubsequence(old, now), old.length, now.length, (fromOld, toOld, fromNow, toNow) => {
    showEqual(fromOld);
    const [removed, added] = [old.slice(fromOld, toOld), now.slice(fromNow, toNow)];
    for (const [at, text] of removed.entries()) lines.push({ kind: 'removed', text: excerptOf(text, added[at]) });
    for (const [at, text] of added.entries()) lines.push({ kind: 'added', text: excerptOf(text, removed[at]) });
    shownUpTo = toOld;
  });
  if (lines.length === 0)
    return { lines, note: before === after ? 'The text is the same.' : 'Only the line endings differ.' };
  showEqual(old.length, { isLast: true });
  if (lines.length <= LIMITS.differenceLines) return { lines };
  return { lines: lines.slice(0, LIMITS.differenceLines), note: 'Only the start of the difference is shown.' };
}

/** A long line, as in a minified script, is shown from where it first differs from the `other`. */
function excerptOf(line: string, other = ''): string {
  if (line.length <= LINE_CHARACTERS) return line;
  let equal = 0;
  while (equal < line.length && line[equal] === other[equal]) equal++;
  const start = Math.max(0, equal - CONTEXT_CHARACTERS);
  const end = start + LINE_CHARACTERS;
  return `${start > 0 ? '…' : ''}${line.slice(start, end)}${end < line.length ? '…' : ''}`;
}
