import { groupBy } from '../../group-by.ts';
import { ITEM_TAG } from './alike.ts';
import { partsOf } from './build.ts';
import { above, isLink, lineOf, type Spot } from './outline.ts';
import { inColumnOf } from './table-cells.ts';
import type { Guess } from './tell-apart.ts';
import { isLayout } from './traits.ts';

const DIVIDER = /head|divid|separat|group|section|month|letter/i;

/** The anchors in items of the same list that are marked otherwise, as files are among folders. */
export function variantsOf({ anchors, examples, level }: Guess, pool: readonly Spot[]): Spot[] {
  const itemOf = (anchor: Spot): Spot => above(anchor, level);
  const items = new Set(anchors.map(itemOf));
  const lists = new Set(Array.from(items, ({ parent }) => parent));
  const others = pool.filter((spot) => lists.has(itemOf(spot).parent) && !items.has(itemOf(spot)));
  if (others.length === 0) return [];

  const [model] = examples as [Spot];
  const inside = (anchor: Spot): Spot[] => lineOf(anchor).slice(0, level);
  const roleOf = (anchor: Spot): string =>
    inside(anchor)
      .flatMap(({ traits }) => traits.filter((trait) => !isLayout(trait)))
      .join();
  const stemOf = (anchor: Spot): string => itemOf(anchor).traits.join().replace(/\d+/g, '');
  // Either the item is marked otherwise or its link is, but not both.
  const buildsOf = (anchor: Spot): string[] =>
    [itemOf(anchor), ...(isLink(anchor) ? [anchor] : [])].map((spot) => partsOf(itemOf(anchor), [spot]).join());
  const builds = new Set(anchors.flatMap(buildsOf));
  // A plain box has no build to speak of.
  const isBuiltAlike = (anchor: Spot): boolean =>
    (ITEM_TAG.test(itemOf(anchor).tag) || stemOf(anchor) === stemOf(model)) &&
    buildsOf(anchor).some((build) => builds.has(build));
  const inColumn = inside(model).map((_, step) => inColumnOf(examples.map((example) => above(example, step))));

  const alike = others.filter(
    (spot) =>
      !itemOf(spot).traits.some((trait) => DIVIDER.test(trait) && !itemOf(model).traits.includes(trait)) &&
      inColumn.every((holds, step) => holds(above(spot, step))) &&
      ((roleOf(spot) !== '' && roleOf(spot) === roleOf(model)) || isBuiltAlike(spot)),
  );
  // One alone is more likely a heading.
  return groupBy(alike, itemOf).length > 1 ? alike : [];
}
