import { groupBy } from '../../group-by.ts';
import { inTheSamePlace, itemLevel, ofTheKind } from './alike.ts';
import { above, isLink, lineOf, type Outline, type Spot, wordsOf } from './outline.ts';
import { giveaways, strangers } from './strangers.ts';
import { type Test, testAgainst } from './tell-apart.ts';
import { sharedBy } from './traits.ts';
import { variantsOf } from './variants.ts';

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
  const variants = variantsOf({ anchors, examples, level }, usable);
  const all = new Set([...anchors, ...oneForEachItem([...examples, ...variants], examples, level)]);
  anchors = usable.filter((spot) => all.has(spot));

  const tests: Test[] = [];
  for (const spot of [...strangers(outline, { anchors, examples, level }), ...wrong]) {
    const test = anchors.includes(spot) && testAgainst(spot, { anchors, examples, level }, giveaways(spot, level));
    if (!test) continue;
    tests.push(test);
    anchors = anchors.filter(test.passes);
  }
  return { anchors, level, tests };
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
