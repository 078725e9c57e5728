import { groupBy } from '../../../group-by.ts';
import { INLINE } from '../../values.ts';
import { intersectionOf, isStateClass } from '../page/features.ts';
import { ancestorAt, ancestorsOrSelf, HEADING, type IndexedElement, isLink, subtreeOf } from '../page/page-index.ts';
import { isGridCell, sameColumnFilter } from '../page/table-cells.ts';

export const ITEM_TAG = /^(?:li|tr|dt|dd|article|figure|option)$/;
const SIDE = /^\.(?:.+[-_])?(?:left|middle|right)$/;
const ASIDE = /side|related|popular|trending|most|recommend|featured|foot|nav|menu|archive|past/i;

type Filter = (
  pool: readonly IndexedElement[],
  examples: readonly IndexedElement[],
  step: number,
) => (spot: IndexedElement) => boolean;

const marksOf = ({ classes, traits }: IndexedElement): string[] => [
  ...traits,
  ...classes.filter((name) => !isStateClass(name)),
];

/** Of the marks that the examples share, only the commonest says what kind of thing they are. */
export const sameKindFilter: Filter = (pool, examples, step) => {
  const holders = intersectionOf(examples.map((example) => marksOf(ancestorAt(example, step))))
    .map((mark) => new Set(pool.filter((spot) => marksOf(ancestorAt(spot, step)).includes(mark))))
    .sort((a, b) => b.size - a.size)[0];
  const inColumn = sameColumnFilter(examples.map((example) => ancestorAt(example, step)));
  const isLone = holders?.size === 1 && (step > 0 || examples.some((example) => ITEM_TAG.test(example.tag)));
  // Where most rows of the same build go without it, it marks some of them rather than their kind.
  const model = ancestorAt(examples[0] as IndexedElement, step);
  const unmarked = pool.filter((spot) => {
    const { parent, children, classes } = ancestorAt(spot, step);
    return parent === model.parent && classes.length === 0 && children.length === model.children.length;
  });
  const isAccent = ITEM_TAG.test(model.tag) && unmarked.length > (holders?.size ?? 0);
  return (spot) => inColumn(ancestorAt(spot, step)) && (!holders || isLone || isAccent || holders.has(spot));
};

/** Containers must be marked alike, except in what the examples' own differ in, or the groups of one list do. */
export const sameContainerFilter: Filter = (pool, examples, step) => {
  const model = ancestorAt(examples[0] as IndexedElement, step);
  const beside = new Set(pool.map((spot) => ancestorAt(spot, step)).filter(({ parent }) => parent === model.parent));
  const groups = groupsAmong([...beside], model);
  const all = examples.map((example) => ancestorAt(example, step).traits);
  const shared = intersectionOf(all);
  const areAlike = all.every((traits) => traits.length === shared.length);
  return (spot) => {
    const { traits } = ancestorAt(spot, step);
    if (groups.includes(ancestorAt(spot, step))) return true;
    return shared.every((trait) => traits.includes(trait)) && (!areAlike || traits.length === shared.length);
  };
};

/** Containers side by side that differ from `model` only in their side, or, if there are several, in their id. */
function groupsAmong(beside: readonly IndexedElement[], model: IndexedElement): IndexedElement[] {
  const without = (mark: RegExp): IndexedElement[] => {
    const rest = ({ traits }: IndexedElement): string => traits.filter((trait) => !mark.test(trait)).join();
    return beside.filter((spot) => rest(spot) === rest(model) && !spot.traits.some((trait) => ASIDE.test(trait)));
  };
  const [columns, sections] = [without(SIDE), without(/^#/)];
  if (model.traits.some((trait) => ASIDE.test(trait))) return [];
  if (model.tag === 'tbody') return sections;
  const hasName = model.traits.some((trait) => !SIDE.test(trait));
  const areHeaded = sections.every(({ children }) =>
    children.slice(0, 3).some((child) => subtreeOf(child).some(({ tag }) => HEADING.test(tag))),
  );
  return [...(hasName ? columns : []), ...(sections.length > 2 && areHeaded ? sections : [])];
}

/** The lowest level at which the page repeats itself in the way of a list, rather than of a record's fields. */
export function itemLevel(kin: readonly IndexedElement[], examples: readonly IndexedElement[]): number {
  const [model] = examples as [IndexedElement];
  let pool = kin;
  const levels = ancestorsOrSelf(model).map((spot, step) => {
    pool = pool.filter(sameKindFilter(pool, examples, step));
    const holders = [...new Set(pool.map((each) => ancestorAt(each, step)))];
    const counts = groupBy(holders, ({ parent }) => parent).map(({ length }) => length);
    const most = counts.reduce((a, b) => Math.max(a, b), 0);
    const isParting = groupBy(examples, (each) => ancestorAt(each, step)).length > 1;
    const meets = groupBy(examples, (each) => ancestorAt(each, step + 1)).length;
    const joins = isParting && meets < groupBy(examples, (each) => ancestorAt(each, step)).length;
    return { spot, most, joins, varies: counts.some((count) => count !== most) };
  });
  const level = levels.findIndex(({ spot, most, joins, varies }, step) => {
    if (joins || most < 2) return joins;
    if (isGridCell(spot)) return true;
    const higher = levels.slice(step + 1).filter((each) => each.most > 1);
    // Old layouts give each item a little table of its own.
    if (spot.tag === 'tr' && !varies && most <= 3 && (higher[0]?.most ?? 0) > 2) return false;
    if (levels.slice(0, step + 1).some((each) => ITEM_TAG.test(each.spot.tag))) return true;
    const leadsItems = examples.every((each) => ancestorAt(each, step).nth === 0) && spot.classes.length === 0;
    if (leadsItems && /^(?:li|article)$/.test(higher[0]?.spot.tag ?? '')) return false;
    if (higher.every((each) => each.most <= most)) return true;
    if (INLINE.test(spot.tag) && step === 0) return false;
    if (!varies && higher.some((each) => ITEM_TAG.test(each.spot.tag))) return false;
    return (varies && most > 2) || (spot.classes.length > 0 && step > 0);
  });
  // What stands alone is known by the nearest thing around it that has a name.
  const named = levels.slice(0, 4).findIndex(({ spot }) => spot.traits.length > 0 || HEADING.test(spot.tag));
  return Math.max(level < 0 ? named : level, ancestorsOrSelf(model).findIndex(isLink), 0);
}
