import { groupBy } from '../../../group-by.ts';
import { intersectionOf } from '../page/features.ts';
import {
  ancestorAt,
  ancestorsOrSelf,
  type IndexedElement,
  isLink,
  type PageIndex,
  textOf,
} from '../page/page-index.ts';
import { conditionExcluding, type ItemCondition } from './conditions.ts';
import { findOutliers, nonItemExclusions } from './outliers.ts';
import { itemLevel, sameContainerFilter, sameKindFilter } from './similarity.ts';
import { variantsOf } from './variants.ts';

/** Items of one make. */
export interface ItemList {
  /** In each item, the element that is like those the user clicked. */
  readonly anchors: readonly IndexedElement[];
  /** How far above its anchor an item's own element stands. */
  readonly level: number;
  /** What keeps the wrong items out. */
  readonly tests: readonly ItemCondition[];
}

/** All that is like `examples`, which are kin, and unlike `wrong`. */
export function findList(
  outline: PageIndex,
  examples: readonly IndexedElement[],
  wrong: readonly IndexedElement[],
): ItemList {
  const [model] = examples as [IndexedElement];
  const usable = model.kin.filter(
    (spot) => isLink(spot) === isLink(model) && (spot.tag === 'img' || textOf(outline, spot) !== ''),
  );
  const level = itemLevel(usable, examples);
  let anchors = usable;
  for (const step of ancestorsOrSelf(model).keys()) {
    anchors = anchors.filter((step <= level ? sameKindFilter : sameContainerFilter)(anchors, examples, step));
  }
  anchors = oneForEachItem(anchors, examples, level);
  const variants = variantsOf({ anchors, examples, level }, usable);
  const all = new Set([...anchors, ...oneForEachItem([...examples, ...variants], examples, level)]);
  anchors = usable.filter((spot) => all.has(spot));

  const tests: ItemCondition[] = [];
  for (const spot of [...findOutliers(outline, { anchors, examples, level }), ...wrong]) {
    const test =
      anchors.includes(spot) && conditionExcluding(spot, { anchors, examples, level }, nonItemExclusions(spot, level));
    if (!test) continue;
    tests.push(test);
    anchors = anchors.filter(test.passes);
  }
  return { anchors, level, tests };
}

/** An item may hold several elements of the kind, such as its headline and its link to comments. */
function oneForEachItem(
  pool: readonly IndexedElement[],
  examples: readonly IndexedElement[],
  level: number,
): IndexedElement[] {
  const groups = groupBy(pool, (spot) => ancestorAt(spot, level));
  const holders = new Map<string, number>();
  for (const rivals of groups) {
    const traits = new Set(
      rivals.flatMap((spot) =>
        ancestorsOrSelf(spot)
          .slice(0, level)
          .flatMap((each) => each.traits),
      ),
    );
    for (const trait of traits) holders.set(trait, (holders.get(trait) ?? 0) + 1);
  }
  // A mark that few items have, such as a wiki's for a redirect, does not say what part of the item it is on.
  const isRole = (trait: string): boolean => 2 * (holders.get(trait) ?? 0) > groups.length;
  const looksOf = (spot: IndexedElement): string[] =>
    ancestorsOrSelf(spot).flatMap((each, step) =>
      step < level ? `${step} ${each.traits.filter(isRole).join('')}` : [],
    );
  const looks = new Set(examples.flatMap(looksOf));
  const likeness = (spot: IndexedElement): number => looksOf(spot).filter((look) => looks.has(look)).length;
  const likest = (rivals: readonly IndexedElement[]): IndexedElement[] => {
    const best = rivals.reduce((most, spot) => Math.max(most, likeness(spot)), 0);
    return rivals.filter((spot) => likeness(spot) === best);
  };
  const places = examples.map((example) => {
    const rivals = likest(pool.filter((spot) => ancestorAt(spot, level) === ancestorAt(example, level)));
    return [rivals.indexOf(example), rivals.indexOf(example) - rivals.length];
  });
  const [place = 0] = intersectionOf(places);
  return groups.flatMap((rivals) => rivals.find((spot) => examples.includes(spot)) ?? likest(rivals).at(place) ?? []);
}
