import { groupBy } from '../../../group-by.ts';
import { isLayout } from '../page/features.ts';
import { ancestorAt, ancestorsOrSelf, type IndexedElement, isLink } from '../page/page-index.ts';
import { structureOf } from '../page/structure.ts';
import { sameColumnFilter } from '../page/table-cells.ts';
import type { CandidateList } from './conditions.ts';
import { ITEM_TAG } from './similarity.ts';

const DIVIDER = /head|divid|separat|group|section|month|letter/i;

/** The anchors in items of the same list that are marked otherwise, as files are among folders. */
export function variantsOf(
  { anchors, examples, level }: CandidateList,
  pool: readonly IndexedElement[],
): IndexedElement[] {
  const itemOf = (anchor: IndexedElement): IndexedElement => ancestorAt(anchor, level);
  const items = new Set(anchors.map(itemOf));
  const lists = new Set(Array.from(items, ({ parent }) => parent));
  const others = pool.filter((spot) => lists.has(itemOf(spot).parent) && !items.has(itemOf(spot)));
  if (others.length === 0) return [];

  const [model] = examples as [IndexedElement];
  const inside = (anchor: IndexedElement): IndexedElement[] => ancestorsOrSelf(anchor).slice(0, level);
  const roleOf = (anchor: IndexedElement): string =>
    inside(anchor)
      .flatMap(({ traits }) => traits.filter((trait) => !isLayout(trait)))
      .join();
  const stemOf = (anchor: IndexedElement): string => itemOf(anchor).traits.join().replace(/\d+/g, '');
  // Either the item is marked otherwise or its link is, but not both.
  const buildsOf = (anchor: IndexedElement): string[] =>
    [itemOf(anchor), ...(isLink(anchor) ? [anchor] : [])].map((spot) => structureOf(itemOf(anchor), [spot]).join());
  const builds = new Set(anchors.flatMap(buildsOf));
  // A plain box has no build to speak of.
  const isBuiltAlike = (anchor: IndexedElement): boolean =>
    (ITEM_TAG.test(itemOf(anchor).tag) || stemOf(anchor) === stemOf(model)) &&
    buildsOf(anchor).some((build) => builds.has(build));
  const inColumn = inside(model).map((_, step) =>
    sameColumnFilter(examples.map((example) => ancestorAt(example, step))),
  );

  const alike = others.filter(
    (spot) =>
      !itemOf(spot).traits.some((trait) => DIVIDER.test(trait) && !itemOf(model).traits.includes(trait)) &&
      inColumn.every((holds, step) => holds(ancestorAt(spot, step))) &&
      ((roleOf(spot) !== '' && roleOf(spot) === roleOf(model)) || isBuiltAlike(spot)),
  );
  // One alone is more likely a heading.
  return groupBy(alike, itemOf).length > 1 ? alike : [];
}
