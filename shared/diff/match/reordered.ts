import { shorten } from '../../text/format.ts';
import type { Change } from '../change.ts';
import type { Passage } from '../read/passage.ts';
import type { RecordList } from '../read/structure-node.ts';

/** A shuffled catalogue is one fact, so only its first records are listed. */
const MAX_LISTED = 20;
const MAX_LENGTH = 200;
/** A seat map knows this many states at most, such as free, taken, held and aisle. */
const MAX_STATES = 4;

/** The records that only changed places. `reordered` holds the older passages in the newer order. */
export function movedRecords(reordered: readonly Passage[]): Change[] {
  const runs: { start: number; end: number }[] = [];
  for (let at = 0; at < reordered.length; at++) {
    const last = runs.at(-1);
    if (last && reordered[at - 1]?.index === (reordered[at]?.index ?? 0) - 1) last.end++;
    else runs.push({ start: at, end: at + 1 });
  }
  const moved = new Set<(typeof runs)[number]>();
  for (let index = 1; index < runs.length && moved.size < MAX_LISTED; index++) {
    const [a, b] = [runs[index - 1], runs[index]];
    if (!a || !b || Number(reordered[a.start]?.index) < Number(reordered[b.start]?.index)) continue;
    // Of two runs that passed each other, the shorter is the one that moved.
    moved.add(a.end - a.start <= b.end - b.start ? a : b);
  }
  return Array.from(moved, ({ start, end }) => {
    const texts = reordered.slice(start, Math.min(end, start + MAX_LISTED)).map(({ text }) => text);
    const text = shorten(texts.join(' ').trim(), MAX_LENGTH);
    return { kind: 'changed', before: text, after: `${text} [moved]`.trim() };
  });
}

/** Whether only their place names the rows, as in a seat map: all their cells hold the same few states. */
export function isNamedByPlace({ records }: RecordList, passages: readonly Passage[]): boolean {
  const [leading, others] = [new Set<string>(), new Set<string>()];
  for (const { first, end } of records) {
    const { key = '' } = passages[first] ?? {};
    // A row of one line, such as "○ ● ○", has a state for each word, or else for each character.
    const cells =
      end - first > 1
        ? passages.slice(first, end).map((each) => each.key)
        : key.includes(' ')
          ? key.split(' ')
          : [...key];
    if (end - first === 1 && (cells.length < 3 || /\d{3}/.test(key))) return false;
    for (const [index, cell] of cells.entries()) (index === 0 ? leading : others).add(cell);
    if (others.size > MAX_STATES) return false;
  }
  return [...leading].every((state) => others.has(state));
}
