import { attributeOf } from '../../../html/tree.ts';
import { ancestorAt, CELL_TAG, type IndexedElement, isLink, subtreeOf } from './page-index.ts';
import { linkShapeOf, structureOf } from './structure.ts';

/** A table that only lays its cells out: it has no headings, and each cell of the row is the same kind of link. */
export function isGridCell(cell: IndexedElement): boolean {
  const cells = cell.parent?.children ?? [];
  if (cell.tag !== 'td' || cells.length < 2) return false;
  const makes = cells.map((each) => {
    const link = subtreeOf(each).find(isLink);
    return link && [structureOf(each), linkShapeOf(link)].join();
  });
  const isUniform = makes.every((make) => make && make === makes[0]);
  return isUniform && !subtreeOf(ancestorAt(cell, 3)).some(({ tag }) => tag === 'th');
}

/** A test for cells in the column of these. All pass where they are not of one column. */
export function sameColumnFilter(cells: readonly IndexedElement[]): (cell: IndexedElement) => boolean {
  const [model] = cells as [IndexedElement];
  if (!CELL_TAG.test(model.tag) || isGridCell(model)) return () => true;
  // A first cell that spans several rows leaves the others counting from the wrong end.
  const isSpanned = ancestorAt(model, 2).children.some(
    ({ children: [first] }) => first && Number(attributeOf(first.element, 'rowspan')) > 1,
  );
  const placeOf = ({ nth, index, parent }: IndexedElement): number =>
    isSpanned ? (parent?.children.length ?? 0) - index : nth;
  const isColumn = cells.every((cell) => placeOf(cell) === placeOf(model));
  return (cell) => !isColumn || placeOf(cell) === placeOf(model);
}
