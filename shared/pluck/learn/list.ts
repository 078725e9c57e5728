import { inTheSamePlace, itemLevel, ofTheKind } from './alike.ts';
import { above, groupBy, isLink, lineOf, type Outline, type Spot, wordsOf } from './outline.ts';
import { strangers } from './strangers.ts';
import { type Test, testAgainst } from './tell-apart.ts';
import { isLasting, sharedBy } from './traits.ts';

/** Items of one make. */
export interface List {
  /** In each item, the element that is like those the user clicked. */
  readonly anchors: readonly Spot[];
  /** How far above its anchor an item's own element stands. */
  readonly level: number;
  /** What keeps the wrong items out. */
  readonly tests: readonly Test[];
}

const ADVERT = /(?:^|[-_])(?:ads?|advert\w*|sponsor\w*|promo(?:ted)?)(?:$|[-_])/i;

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

  const tests: Test[] = [];
  const adverts = anchors.filter((spot) => advertClasses(spot, level).length > 0);
  const wantsAdverts = examples.some((spot) => adverts.includes(spot));
  for (const spot of [
    ...(wantsAdverts ? [] : adverts),
    ...strangers(outline, { anchors, examples, level }),
    ...wrong,
  ]) {
    const preferred = advertClasses(spot, level).map((name) => `:not(.${name})`);
    const test = anchors.includes(spot) && testAgainst(spot, { anchors, examples, level }, preferred);
    if (!test) continue;
    tests.push(test);
    anchors = anchors.filter(test.passes);
  }
  return { anchors, level, tests };
}

export function advertClasses(anchor: Spot, level: number): string[] {
  const line = lineOf(anchor).slice(0, level + 1);
  return line.flatMap(({ classes }) => classes.filter((name) => ADVERT.test(name) && isLasting(name)));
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
