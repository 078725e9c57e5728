import { attributeOf } from '../../../html/tree.ts';
import { ancestorAt, CELL_TAG, isLink, subtreeOf, type TagNode } from './page-index.ts';
import { linkShapeOf, structureOf } from './structure.ts';

/** Whether the table is only a grid of items: it has no headings, and each cell holds the same kind of link. */
export function isGridCell(cell: TagNode): boolean {
  const cells = cell.parent?.children ?? [];
  if (cell.tag !== 'td' || cells.length < 2) return false;
  const kinds = cells.map((each) => {
    const link = subtreeOf(each).find(isLink);
    return link && [structureOf(each), linkShapeOf(link)].join();
  });
  const isUniform = kinds.every((kind) => kind && kind === kinds[0]);
  return isUniform && !subtreeOf(ancestorAt(cell, 3)).some(({ tag }) => tag === 'th');
}

/** Passes the cells in the same column as `cells`, or every cell if they are in several columns. */
export function sameColumnFilter(cells: readonly TagNode[]): (cell: TagNode) => boolean {
  const [sample] = cells as [TagNode];
  if (!CELL_TAG.test(sample.tag) || isGridCell(sample)) return () => true;
  // A `rowspan` in the first column shifts the cells below it, so columns are then counted from the right.
  const isSpanned = ancestorAt(sample, 2).children.some(
    ({ children: [first] }) => first && Number(attributeOf(first.element, 'rowspan')) > 1,
  );
  const positionOf = ({ nth, index, parent }: TagNode): number =>
    isSpanned ? (parent?.children.length ?? 0) - index : nth;
  const isColumn = cells.every((cell) => positionOf(cell) === positionOf(sample));
  return (cell) => !isColumn || positionOf(cell) === positionOf(sample);
}
