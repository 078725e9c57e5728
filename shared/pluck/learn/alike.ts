import { groupBy } from '../../group-by.ts';
import { INLINE } from '../values.ts';
import { above, HEADING, isLink, lineOf, type Spot, within } from './outline.ts';
import { inColumnOf, isGridCell } from './table-cells.ts';
import { isPassing, sharedBy } from './traits.ts';

export const ITEM_TAG = /^(?:li|tr|dt|dd|article|figure|option)$/;
const SIDE = /^\.(?:.+[-_])?(?:left|middle|right)$/;
const ASIDE = /side|related|popular|trending|most|recommend|featured|foot|nav|menu|archive|past/i;

type Filter = (pool: readonly Spot[], examples: readonly Spot[], step: number) => (spot: Spot) => boolean;

const marksOf = ({ classes, traits }: Spot): string[] => [...traits, ...classes.filter((name) => !isPassing(name))];

/** Of the marks that the examples share, only the commonest says what kind of thing they are. */
export const ofTheKind: Filter = (pool, examples, step) => {
  const holders = sharedBy(examples.map((example) => marksOf(above(example, step))))
    .map((mark) => new Set(pool.filter((spot) => marksOf(above(spot, step)).includes(mark))))
    .sort((a, b) => b.size - a.size)[0];
  const inColumn = inColumnOf(examples.map((example) => above(example, step)));
  const isLone = holders?.size === 1 && (step > 0 || examples.some((example) => ITEM_TAG.test(example.tag)));
  // Where most rows of the same build go without it, it marks some of them rather than their kind.
  const model = above(examples[0] as Spot, step);
  const unmarked = pool.filter((spot) => {
    const { parent, children, classes } = above(spot, step);
    return parent === model.parent && classes.length === 0 && children.length === model.children.length;
  });
  const isAccent = ITEM_TAG.test(model.tag) && unmarked.length > (holders?.size ?? 0);
  return (spot) => inColumn(above(spot, step)) && (!holders || isLone || isAccent || holders.has(spot));
};

/** Containers must be marked alike, except in what the examples' own differ in, or the groups of one list do. */
export const inTheSamePlace: Filter = (pool, examples, step) => {
  const model = above(examples[0] as Spot, step);
  const beside = new Set(pool.map((spot) => above(spot, step)).filter(({ parent }) => parent === model.parent));
  const groups = groupsAmong([...beside], model);
  const all = examples.map((example) => above(example, step).traits);
  const shared = sharedBy(all);
  const areAlike = all.every((traits) => traits.length === shared.length);
  return (spot) => {
    const { traits } = above(spot, step);
    if (groups.includes(above(spot, step))) return true;
    return shared.every((trait) => traits.includes(trait)) && (!areAlike || traits.length === shared.length);
  };
};

/** Containers side by side that differ from `model` only in their side, or, if there are several, in their id. */
function groupsAmong(beside: readonly Spot[], model: Spot): Spot[] {
  const without = (mark: RegExp): Spot[] => {
    const rest = ({ traits }: Spot): string => traits.filter((trait) => !mark.test(trait)).join();
    return beside.filter((spot) => rest(spot) === rest(model) && !spot.traits.some((trait) => ASIDE.test(trait)));
  };
  const [columns, sections] = [without(SIDE), without(/^#/)];
  if (model.traits.some((trait) => ASIDE.test(trait))) return [];
  if (model.tag === 'tbody') return sections;
  const hasName = model.traits.some((trait) => !SIDE.test(trait));
  const areHeaded = sections.every(({ children }) =>
    children.slice(0, 3).some((child) => within(child).some(({ tag }) => HEADING.test(tag))),
  );
  return [...(hasName ? columns : []), ...(sections.length > 2 && areHeaded ? sections : [])];
}

/** The lowest level at which the page repeats itself in the way of a list, rather than of a record's fields. */
export function itemLevel(kin: readonly Spot[], examples: readonly Spot[]): number {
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
    if (isGridCell(spot)) return true;
    const higher = levels.slice(step + 1).filter((each) => each.most > 1);
    // Old layouts give each item a little table of its own.
    if (spot.tag === 'tr' && !varies && most <= 3 && (higher[0]?.most ?? 0) > 2) return false;
    if (levels.slice(0, step + 1).some((each) => ITEM_TAG.test(each.spot.tag))) return true;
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
