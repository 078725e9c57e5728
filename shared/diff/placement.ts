// Whether text that reads the same has gone to a place where it means something else.
import { type Block, type Box, type Cell, isBox, plainText, SEAM } from '../page/block.ts';
import type { Passage } from './passage.ts';
import type { RecordPair } from './records.ts';
import type { Match } from './sequence.ts';

export function changedPlace(a: Block, b: Block): boolean {
  return changedColumn(a.cell, b.cell) || changedSlot(a.box, b.box) || changedLevel(a.box, b.box);
}

export function changedRecord(a: Passage, b: Passage, left?: RecordPair, entered?: RecordPair): boolean {
  const holds = ({ first, end }: RecordPair['after'], { index }: Passage): boolean => index >= first && index < end;
  return left !== undefined && entered !== undefined && !holds(left.after, b) && !holds(entered.before, a);
}

/** A column that is added or dropped shifts the others without moving their values. */
function changedColumn(a: Cell | undefined, b: Cell | undefined): boolean {
  if (!a || !b) return false;
  if (a.column === b.column) return a.span !== b.span && a.row.width === b.row.width;
  const [headerA, headerB] = [a.headers[a.column], b.headers[b.column]];
  return headerA && headerB ? headerA !== headerB : a.row.width === b.row.width;
}

/** The same for a table that is made of other elements, where only empty ones tell the columns apart. */
function changedSlot(a: Box, b: Box): boolean {
  return a.slot !== b.slot && a.parent?.slots === b.parent?.slots && a.tag === b.tag && isInGrid(a) && isInGrid(b);
}

function isInGrid({ parent: row, children, tag }: Box): boolean {
  if (!row || children.length > 1 || !/^(?:div|li)$/.test(tag) || row.slots <= Math.max(2, row.children.length))
    return false;
  return (row.parent?.children.slice(0, 3) ?? []).some(
    (other) => other !== row && isBox(other) && other.slots === row.slots,
  );
}

/** An item that went under its neighbour, or came out from there. */
function changedLevel(a: Box, b: Box): boolean {
  const isNested = ({ parent }: Box): boolean => parent?.parent?.tag === 'li';
  return a.tag === 'li' && b.tag === 'li' && isNested(a) !== isNested(b);
}

/**
 * The older versions of preformatted lines whose words went to other columns. Lines that all moved alike, and not
 * against a line with columns beside them, are a table that only grew wider.
 */
export function shiftedLines(
  matches: readonly Match[],
  before: readonly Passage[],
  after: readonly Passage[],
): Passage[] {
  const lines = matches
    .filter(([i, j]) => before[i]?.block.spaced && after[j]?.block.spaced)
    .map(([i, j]) => ({ line: before[i] as Passage, shift: shiftOf(before[i] as Passage, after[j] as Passage) }));
  const shifted: Passage[] = [];
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    const { line, shift } = lines[start] as (typeof lines)[number];
    if (shift === 0) continue;
    while (lines[end]?.shift === shift) end++;
    const stands = (other?: (typeof lines)[number]): boolean =>
      other?.shift === 0 && other.line.block.box === line.block.box && /\S(?:\s\s|\t)\s*\S/.test(other.line.block.raw);
    if (end - start > 1 && !stands(lines[start - 1]) && !stands(lines[end])) continue;
    for (const each of lines.slice(start, end)) shifted.push(each.line);
  }
  return shifted;
}

/** Which way the words of a line went. One column is no more than a second space after a full stop. */
function shiftOf({ block: a }: Passage, { block: b }: Passage): number {
  // Where an age gave way to a longer one, the gaps only make room.
  if (a.raw === b.raw || plainText(a.raw) !== plainText(b.raw)) return 0;
  const [gapsA, gapsB] = [gapsOf(a.raw), gapsOf(b.raw)];
  const widened = gapsA.map((gap, index) => (gapsB[index] ?? gap) - gap);
  return Math.sign(widened.find((columns) => Math.abs(columns) > 1) ?? 0);
}

/** The width of the blanks before each word. */
function gapsOf(line: string): number[] {
  return line
    .replaceAll(SEAM, '')
    .replaceAll('\t', '    ')
    .split(/\S+/)
    .slice(0, -1)
    .map(({ length }) => length);
}
