import { attributeOf } from '../../html/tree.ts';
import { partsOf, shapeOf } from './build.ts';
import { above, CELL_TAG, isLink, type Spot, within } from './outline.ts';

/** A table that only lays its cells out: it has no headings, and each cell of the row is the same kind of link. */
export function isGridCell(cell: Spot): boolean {
  const cells = cell.parent?.children ?? [];
  if (cell.tag !== 'td' || cells.length < 2) return false;
  const makes = cells.map((each) => {
    const link = within(each).find(isLink);
    return link && [partsOf(each), shapeOf(link)].join();
  });
  const isUniform = makes.every((make) => make && make === makes[0]);
  return isUniform && !within(above(cell, 3)).some(({ tag }) => tag === 'th');
}

/** A test for cells in the column of these. All pass where they are not of one column. */
export function inColumnOf(cells: readonly Spot[]): (cell: Spot) => boolean {
  const [model] = cells as [Spot];
  if (!CELL_TAG.test(model.tag) || isGridCell(model)) return () => true;
  // A first cell that spans several rows leaves the others counting from the wrong end.
  const isSpanned = above(model, 2).children.some(
    ({ children: [first] }) => first && Number(attributeOf(first.element, 'rowspan')) > 1,
  );
  const placeOf = ({ nth, index, parent }: Spot): number => (isSpanned ? (parent?.children.length ?? 0) - index : nth);
  const isColumn = cells.every((cell) => placeOf(cell) === placeOf(model));
  return (cell) => !isColumn || placeOf(cell) === placeOf(model);
}
