import type { Part } from '../page/block.ts';
import type { Found } from './noise/phrase.ts';
import type { Passage } from './passage.ts';
import { type Token, tokensOf } from './tokens.ts';
import type { Difference } from './words.ts';

/** What to highlight of one node: a range of a text node's characters, or a whole element. */
interface Stretch {
  readonly node: object;
  readonly range?: Found;
}

/** What is new in a difference. Where only a link or a state went, that is the words which had it. */
export function addedStretches({ before, after, replacements }: Difference): Stretch[] {
  if (!after) return [];
  const tokens = tokensOf(after);
  const runs = replacements.map(({ removed, added, at }) => {
    const gone = removed[0]?.note;
    if (added.length > 0 || !gone || !before || gone.kind === 'image') return added;
    const covered = tokensOf(before).filter(({ start, end, note }) => !note && start >= gone.start && end <= gone.end);
    return tokens.slice(Math.max(0, at - Math.max(1, covered.length)), at);
  });
  return stretchesOf(after, runs);
}

export function removedStretches({ before, replacements }: Difference): Stretch[] {
  return before
    ? stretchesOf(
        before,
        replacements.map(({ removed }) => removed),
      )
    : [];
}

function stretchesOf({ block: { parts, raw } }: Passage, runs: readonly (readonly Token[])[]): Stretch[] {
  const stretches: Stretch[] = [];
  let next = 0;
  for (const { start, end } of merged(runs)) {
    while ((parts[next]?.end ?? Infinity) <= start) next++;
    for (let index = next; (parts[index]?.start ?? Infinity) < end; index++) {
      const { node, from, ...part } = parts[index] as Part;
      const [first, last] = [Math.max(start, part.start), Math.min(end, part.end)];
      // Blanks between elements may stand where no element can, such as between the cells of a grid.
      if (raw.slice(first, last).trim() === '') continue;
      const shift = (from ?? 0) - part.start;
      stretches.push(from === undefined ? { node } : { node, range: { start: first + shift, end: last + shift } });
    }
  }
  return stretches;
}

function merged(runs: readonly (readonly Token[])[]): Found[] {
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
