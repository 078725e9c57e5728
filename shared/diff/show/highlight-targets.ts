import type { NodeSpan } from '../../blocks/block.ts';
import type { TextRange } from '../../html/splice.ts';
import type { Difference } from '../match/word-diff.ts';
import type { Passage } from '../read/passage.ts';
import { type Token, tokensOf } from '../read/tokens.ts';

/** What to highlight of one node: a range of a text node's characters, or a whole element. */
interface HighlightTarget {
  readonly node: object;
  readonly range?: TextRange;
}

/** What to highlight as added. When only a link or a state was removed, that is the words which had it. */
export function addedTargets({ before, after, replacements }: Difference): HighlightTarget[] {
  if (!after) return [];
  const tokens = tokensOf(after);
  const runs = replacements.map(({ removed, added, at }) => {
    const lost = removed[0]?.annotation;
    if (added.length > 0 || !lost || !before || lost.kind === 'image') return added;
    const covered = tokensOf(before).filter(
      ({ start, end, annotation }) => !annotation && start >= lost.start && end <= lost.end,
    );
    return tokens.slice(Math.max(0, at - Math.max(1, covered.length)), at);
  });
  return targetsOf(after, runs);
}

export function removedTargets({ before, replacements }: Difference): HighlightTarget[] {
  const runs = replacements.map(({ removed }) => removed);
  return before ? targetsOf(before, runs) : [];
}

function targetsOf({ block: { spans, raw } }: Passage, runs: readonly (readonly Token[])[]): HighlightTarget[] {
  const targets: HighlightTarget[] = [];
  let next = 0;
  for (const { start, end } of merged(runs)) {
    while ((spans[next]?.end ?? Infinity) <= start) next++;
    for (let index = next; (spans[index]?.start ?? Infinity) < end; index++) {
      const { node, from, ...span } = spans[index] as NodeSpan;
      const [first, last] = [Math.max(start, span.start), Math.min(end, span.end)];
      // Whitespace is skipped, because a highlight between the cells of a grid would become a cell itself.
      if (raw.slice(first, last).trim() === '') continue;
      const shift = (from ?? 0) - span.start;
      targets.push(from === undefined ? { node } : { node, range: { start: first + shift, end: last + shift } });
    }
  }
  return targets;
}

function merged(runs: readonly (readonly Token[])[]): TextRange[] {
  const ranges = runs.flatMap((tokens) => {
    const start = tokens.reduce((least, token) => Math.min(least, token.start), Infinity);
    return tokens.length > 0 ? { start, end: tokens.at(-1)?.end ?? start } : [];
  });
  const result: { start: number; end: number }[] = [];
  for (const range of ranges.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && range.start <= last.end) last.end = Math.max(last.end, range.end);
    else result.push(range);
  }
  return result;
}
