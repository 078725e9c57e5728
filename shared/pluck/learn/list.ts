import { INLINE } from '../values.ts';
import { above, groupBy, HEADING, isLink, lineOf, type Outline, type Spot, wordsOf } from './outline.ts';
import { type Test, testAgainst } from './tell-apart.ts';
import { isLasting, isPassing, sharedBy } from './traits.ts';

/** Items of one make. */
export interface List {
  /** In each item, the element that is like those the user clicked. */
  readonly anchors: readonly Spot[];
  /** How far above its anchor an item's own element stands. */
  readonly level: number;
  /** What keeps the wrong items out. */
  readonly tests: readonly Test[];
}

const ITEM_TAG = /^(?:li|tr|dt|dd|article|option)$/;
export const CELL_TAG = /^t[dh]$/;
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
  for (const spot of [...(wantsAdverts ? [] : adverts), ...wrong]) {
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

type Filter = (pool: readonly Spot[], examples: readonly Spot[], step: number) => (spot: Spot) => boolean;

const marksOf = ({ classes, traits }: Spot): string[] => [...traits, ...classes.filter((name) => !isPassing(name))];

function inTheSameColumn(examples: readonly Spot[], step: number): (spot: Spot) => boolean {
  const cells = examples.map((example) => above(example, step));
  const isColumn = cells.every(({ tag, nth }) => CELL_TAG.test(tag) && nth === cells[0]?.nth);
  return (spot) => !isColumn || above(spot, step).nth === cells[0]?.nth;
}

/** Of the marks that the examples share, only the commonest says what kind of thing they are. */
const ofTheKind: Filter = (pool, examples, step) => {
  const holders = sharedBy(examples.map((example) => marksOf(above(example, step))))
    .map((mark) => new Set(pool.filter((spot) => marksOf(above(spot, step)).includes(mark))))
    .sort((a, b) => b.size - a.size)[0];
  const inColumn = inTheSameColumn(examples, step);
  const isLone = holders?.size === 1 && (step > 0 || examples.some((example) => ITEM_TAG.test(example.tag)));
  return (spot) => inColumn(spot) && (!holders || isLone || holders.has(spot));
};

/** Containers must be marked alike, except in what the examples' own differ in. */
const inTheSamePlace: Filter = (_pool, examples, step) => {
  const all = examples.map((example) => above(example, step).traits);
  const shared = sharedBy(all);
  const areAlike = all.every((traits) => traits.length === shared.length);
  return (spot) => {
    const { traits } = above(spot, step);
    return shared.every((trait) => traits.includes(trait)) && (!areAlike || traits.length === shared.length);
  };
};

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

/** The lowest level at which the page repeats itself in the way of a list, rather than of a record's fields. */
function itemLevel(kin: readonly Spot[], examples: readonly Spot[]): number {
  const [model] = examples as [Spot];
  let pool = kin;
  const levels = lineOf(model).map((spot, step) => {
    pool = pool.filter(ofTheKind(pool, examples, step));
    const holders = [...new Set(pool.map((each) => above(each, step)))];
    const counts = groupBy(holders, ({ parent }) => parent).map(({ length }) => length);
    const most = counts.reduce((a, b) => Math.max(a, b), 0);
    const isParting = groupBy(examples, (each) => above(each, step)).length > 1;
    const meets = groupBy(examples, (each) => above(each, step + 1)).length;
    const joins = isParting && meets < groupBy(examples, (each) => above(each, step)).length;
    return { spot, most, joins, varies: counts.some((count) => count !== most) };
  });
  const level = levels.findIndex(({ spot, most, joins, varies }, step) => {
    if (joins || most < 2) return joins;
    const higher = levels.slice(step + 1).filter((each) => each.most > 1);
    if (ITEM_TAG.test(spot.tag)) return true;
    const leadsItems = examples.every((each) => above(each, step).nth === 0) && spot.classes.length === 0;
    if (leadsItems && /^(?:li|article)$/.test(higher[0]?.spot.tag ?? '')) return false;
    if (higher.every((each) => each.most <= most)) return true;
    if (INLINE.test(spot.tag) && step === 0) return false;
    if (!varies && higher.some((each) => ITEM_TAG.test(each.spot.tag))) return false;
    return (varies && most > 2) || (spot.classes.length > 0 && step > 0);
  });
  // What stands alone is known by the nearest thing around it that has a name.
  const named = levels.slice(0, 4).findIndex(({ spot }) => spot.traits.length > 0 || HEADING.test(spot.tag));
  return Math.max(level < 0 ? named : level, lineOf(model).findIndex(isLink), 0);
}
