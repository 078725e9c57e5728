// Detects unchanged text that moved to where it means something else: another column, record or list level.
import { type Block, type Box, isBox, NODE_BOUNDARY, plainText, type TableCell } from '../../blocks/block.ts';
import type { Passage } from '../read/passage.ts';
import type { RecordPair } from './records.ts';
import type { IndexPair } from './sequence.ts';

export function changedPosition(a: Block, b: Block): boolean {
  return (
    a.withheld !== b.withheld ||
    changedRole(a, b) !== undefined ||
    changedColumn(a.cell, b.cell) ||
    changedGridColumn(a.box, b.box) ||
    changedLevel(a.box, b.box)
  );
}

/** The older and newer role of words that stayed the same, where a reader would notice: a button that is now text. */
export function changedRole(a: Block, b: Block): [string, string] | undefined {
  if (a.control === b.control && a.box.tag === b.box.tag) return undefined;
  const roles = rolesOf(a, b) ?? (rolesOf(b, a)?.reverse() as [string, string] | undefined);
  return roles && plainText(a.raw) === plainText(b.raw) ? roles : undefined;
}

function rolesOf(one: Block, other: Block): [string, string] | undefined {
  if (one.control === 'button' && !other.control) return ['button', 'plain text'];
  const isHeading = /^h[1-6]$/.test(one.box.tag) && one.box.parent?.tag !== 'li';
  return isHeading && other.box.tag === 'li' ? ['heading', 'list item'] : undefined;
}

export function changedRecord(a: Passage, b: Passage, left?: RecordPair, entered?: RecordPair): boolean {
  const holds = ({ first, end }: RecordPair['after'], { index }: Passage): boolean => index >= first && index < end;
  return left !== undefined && entered !== undefined && !holds(left.after, b) && !holds(entered.before, a);
}

/** Adding or dropping a column shifts the others, so a new column index alone is no move. */
function changedColumn(a: TableCell | undefined, b: TableCell | undefined): boolean {
  if (!a || !b) return false;
  if (a.column === b.column) return a.span !== b.span && a.row.width === b.row.width;
  const [headerA, headerB] = [a.headers[a.column], b.headers[b.column]];
  return headerA && headerB ? headerA !== headerB : a.row.width === b.row.width;
}

/** Detects a change of column in a grid of `div` or `li` elements, where only the empty cells reveal the columns. */
function changedGridColumn(a: Box, b: Box): boolean {
  return (
    a.boxIndex !== b.boxIndex &&
    a.parent?.boxCount === b.parent?.boxCount &&
    a.tag === b.tag &&
    isInGrid(a) &&
    isInGrid(b)
  );
}

function isInGrid({ parent: row, children, tag }: Box): boolean {
  if (!row || children.length > 1 || !/^(?:div|li)$/.test(tag) || row.boxCount <= Math.max(2, row.children.length))
    return false;
  return (row.parent?.children.slice(0, 3) ?? []).some(
    (other) => other !== row && isBox(other) && other.boxCount === row.boxCount,
  );
}

/** Whether a list item was indented or outdented. */
function changedLevel(a: Box, b: Box): boolean {
  const isNested = ({ parent }: Box): boolean => parent?.parent?.tag === 'li';
  return a.tag === 'li' && b.tag === 'li' && isNested(a) !== isNested(b);
}

/**
 * The older versions of preformatted lines whose words moved to other columns. When several lines shift together, and
 * no neighbouring line keeps its columns, the table only grew wider and they are left out.
 */
export function shiftedLines(
  matches: readonly IndexPair[],
  before: readonly Passage[],
  after: readonly Passage[],
): Passage[] {
  const lines = matches
    .filter(([i, j]) => before[i]?.block.preformatted && after[j]?.block.preformatted)
    .map(([i, j]) => ({ line: before[i] as Passage, shift: shiftOf(before[i] as Passage, after[j] as Passage) }));
  const shifted: Passage[] = [];
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    const { line, shift } = lines[start] as (typeof lines)[number];
    if (shift === 0) continue;
    while (lines[end]?.shift === shift) end++;
    const keptColumns = (other?: (typeof lines)[number]): boolean =>
      other?.shift === 0 && other.line.block.box === line.block.box && /\S(?:\s\s|\t)\s*\S/.test(other.line.block.raw);
    if (end - start > 1 && !keptColumns(lines[start - 1]) && !keptColumns(lines[end])) continue;
    for (const each of lines.slice(start, end)) shifted.push(each.line);
  }
  return shifted;
}

/** The direction in which a line's words moved: -1, 0 or 1. One column is ignored, as it may be a double space. */
function shiftOf({ block: a }: Passage, { block: b }: Passage): number {
  // If the texts differ, a masked age changed its length, and the spacing only made room for it.
  if (a.raw === b.raw || plainText(a.raw) !== plainText(b.raw)) return 0;
  const [gapsA, gapsB] = [spaceWidthsOf(a.raw), spaceWidthsOf(b.raw)];
  const widened = gapsA.map((gap, index) => (gapsB[index] ?? gap) - gap);
  return Math.sign(widened.find((columns) => Math.abs(columns) > 1) ?? 0);
}

/** The width of the whitespace before each word. */
function spaceWidthsOf(line: string): number[] {
  return line
    .replaceAll(NODE_BOUNDARY, '')
    .replaceAll('\t', '    ')
    .split(/\S+/)
    .slice(0, -1)
    .map(({ length }) => length);
}
