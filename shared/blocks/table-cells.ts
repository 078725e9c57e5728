import { getOrCreate } from '../get-or-create.ts';
import { type Block, type Box, plainText, type TableCell } from './block.ts';
import type { NodeReader } from './node-reader.ts';

const CELL_ROLES = new Set(['cell', 'gridcell', 'columnheader', 'rowheader']);

export function isCell({ tag, role, className }: Pick<Box, 'tag' | 'role' | 'className'>): boolean {
  return tag === 'td' || tag === 'th' || CELL_ROLES.has(role ?? '') || /(?:^|[\s_-])cell(?:\s|$)/.test(className);
}

/** Assigns each table cell its column, and records the header rows and column headers. */
export class TableCells {
  private readonly headers = new Map<Box, string[]>();
  private readonly reader: NodeReader;

  constructor(reader: NodeReader) {
    this.reader = reader;
  }

  enter(box: Box, row: Box): TableCell {
    const span = Number(this.reader.attribute(box.node, 'colspan')) || 1;
    const column = row.width;
    const onlyHeadersSoFar = column === 0 || row.isHeaderRow;
    row.width += span;
    row.isHeaderRow = onlyHeadersSoFar && (isHeader(box) || (column === 0 && row.width > 1));
    let table = row.parent ?? row;
    if (['thead', 'tbody', 'tfoot'].includes(table.tag)) table = table.parent ?? table;
    return { column, span, row, headers: getOrCreate(this.headers, table, () => []) };
  }

  leave(box: Box, cell: TableCell, first: Block | undefined): void {
    if (first && (box.parent?.parent?.tag === 'thead' || (isHeader(box) && box.parent?.isHeaderRow))) {
      cell.headers[cell.column] ??= plainText(first.raw);
    }
  }
}

function isHeader({ tag, role }: Box): boolean {
  return tag === 'th' || role === 'columnheader';
}
