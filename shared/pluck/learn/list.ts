import { groupBy } from '../../group-by.ts';
import { ITEM_TAG, inTheSamePlace, itemLevel, ofTheKind } from './alike.ts';
import { partsOf } from './build.ts';
import { above, isLink, lineOf, type Outline, type Spot, within, wordsOf } from './outline.ts';
import { giveaways, strangers } from './strangers.ts';
import { inColumnOf } from './table-cells.ts';
import { type Guess, type Test, testAgainst } from './tell-apart.ts';
import { isLayout, sharedBy } from './traits.ts';

/** Items of one make. */
export interface List {
  /** In each item, the element that is like those the user clicked. */
  readonly anchors: readonly Spot[];
  /** How far above its anchor an item's own element stands. */
  readonly level: number;
  /** What keeps the wrong items out. */
  readonly tests: readonly Test[];
}

/** All that is like `examples`, which are kin, and unlike `wrong`. */
export function findList(outline: Outline, examples: readonly Spot[], wrong: readonly Spot[]): List {
  const [model] = examples as [Spot];
  const usable = model.kin.filter(
    (spot) => isLink(spot) === isLink(model) && (spot.tag === 'img' || wordsOf(outline, spot) !== ''),
  );
  const level = itemLevel(usable, examples);
  let anchors = usable;
  for (const step of lineOf(model).keys()) {
    anchors = anchors.filter((step <= level ? ofTheKind : inTheSamePlace)(anchors, examples, step));
  }
  anchors = oneForEachItem(anchors, examples, level);
  const variants = new Set([...anchors, ...variantsOf({ anchors, examples, level }, usable)]);
  anchors = usable.filter((spot) => variants.has(spot));

  const tests: Test[] = [];
  for (const spot of [...strangers(outline, { anchors, examples, level }), ...wrong]) {
    const test = anchors.includes(spot) && testAgainst(spot, { anchors, examples, level }, giveaways(spot, level));
    if (!test) continue;
    tests.push(test);
    anchors = anchors.filter(test.passes);
  }
  return { anchors, level, tests };
}

/**
 * The items of the same list and build that are marked otherwise, as files are among folders. One alone is more likely
 * a heading, and so is a plain box, which has no build to speak of.
 */
function variantsOf({ anchors, examples, level }: Guess, pool: readonly Spot[]): Spot[] {
  const items = new Set(anchors.map((anchor) => above(anchor, level)));
  const lists = new Set(Array.from(items, ({ parent }) => parent));
  const model = above(examples[0] as Spot, level);
  const others = pool.filter((spot) => lists.has(above(spot, level + 1)) && !items.has(above(spot, level)));
  const isMarkedInside = within(model).some((spot) => spot !== model && spot.traits.length > 0);
  const stemOf = ({ traits }: Spot): string => traits.join().replace(/\d+/g, '');
  const isOfTheList = (item: Spot): boolean =>
    ITEM_TAG.test(item.tag) || stemOf(item) === stemOf(model) || (isMarkedInside && item.traits.every(isLayout));
  // Either the item is marked otherwise or its link is, but not both.
  const buildsOf = (anchor: Spot): string[] =>
    [above(anchor, level), ...(isLink(anchor) ? [anchor] : [])].map((spot) =>
      partsOf(above(anchor, level), [spot]).join(),
    );
  const builds = new Set(others.length > 1 ? anchors.flatMap(buildsOf) : []);
  const inColumn = lineOf(examples[0])
    .slice(0, level)
    .map((_, step) => inColumnOf(examples.map((example) => above(example, step))));
  const alike = others.filter(
    (spot) =>
      isOfTheList(above(spot, level)) &&
      inColumn.every((holds, step) => holds(above(spot, step))) &&
      buildsOf(spot).some((build) => builds.has(build)),
  );
  const found = oneForEachItem([...examples, ...alike], examples, level).filter((spot) => !examples.includes(spot));
  return found.length > 1 ? found : [];
}

/** An item may hold several elements of the kind, such as its headline and its link to comments. */
function oneForEachItem(pool: readonly Spot[], examples: readonly Spot[], level: number): Spot[] {
  const groups = groupBy(pool, (spot) => above(spot, level));
  const holders = new Map<string, number>();
  for (const rivals of groups) {
    const traits = new Set(
      rivals.flatMap((spot) =>
        lineOf(spot)
          .slice(0, level)
          .flatMap((each) => each.traits),
      ),
    );
    for (const trait of traits) holders.set(trait, (holders.get(trait) ?? 0) + 1);
  }
  // A mark that few items have, such as a wiki's for a redirect, does not say what part of the item it is on.
  const isRole = (trait: string): boolean => 2 * (holders.get(trait) ?? 0) > groups.length;
  const looksOf = (spot: Spot): string[] =>
    lineOf(spot).flatMap((each, step) => (step < level ? `${step} ${each.traits.filter(isRole).join('')}` : []));
  const looks = new Set(examples.flatMap(looksOf));
  const likeness = (spot: Spot): number => looksOf(spot).filter((look) => looks.has(look)).length;
  const likest = (rivals: readonly Spot[]): Spot[] => {
    const best = rivals.reduce((most, spot) => Math.max(most, likeness(spot)), 0);
    return rivals.filter((spot) => likeness(spot) === best);
  };
  const places = examples.map((example) => {
    const rivals = likest(pool.filter((spot) => above(spot, level) === above(example, level)));
    return [rivals.indexOf(example), rivals.indexOf(example) - rivals.length];
  });
  const [place = 0] = sharedBy(places);
  return groups.flatMap((rivals) => rivals.find((spot) => examples.includes(spot)) ?? likest(rivals).at(place) ?? []);
}
