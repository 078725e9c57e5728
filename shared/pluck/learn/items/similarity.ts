import { groupBy } from '../../../group-by.ts';
import { INLINE_TAG } from '../../../html/strip-tags.ts';
import { intersectionOf, isLayout, isStateClass } from '../page/features.ts';
import { ancestorAt, HEADING, isLink, pathToRoot, subtreeOf, type TagNode } from '../page/page-index.ts';
import { isGridCell, sameColumnFilter } from '../page/table-cells.ts';

export const ITEM_TAG = /^(?:li|tr|dt|dd|article|figure|option)$/;
const COLUMN_CLASS = /^\.(?:.+[-_])?(?:left|middle|right)$/;
const SIDEBAR_NAME = /side|related|popular|trending|most|recommend|featured|foot|nav|menu|archive|past/i;

type NodeFilter = (pool: readonly TagNode[], examples: readonly TagNode[], step: number) => (node: TagNode) => boolean;

const namesOf = ({ classes, features }: TagNode): string[] => [
  ...features,
  ...classes.filter((name) => !isStateClass(name)),
];

/** The different ancestors of nodes that share a tag path. They are in the page's order, so equal ones are neighbours. */
function distinctAncestors(pool: readonly TagNode[], step: number): TagNode[] {
  const ancestors: TagNode[] = [];
  for (const node of pool) {
    const ancestor = ancestorAt(node, step);
    if (ancestor !== ancestors[ancestors.length - 1]) ancestors.push(ancestor);
  }
  return ancestors;
}

/** Passes elements with the commonest feature of the examples. A rarer one, such as `.sport`, marks only some items. */
export const sameKindFilter: NodeFilter = (pool, examples, step) => {
  // The examples' names are no state classes, so a node has one if it has it as a feature or a class.
  const has = ({ features, classes }: TagNode, name: string): boolean =>
    features.includes(name) || classes.includes(name);
  const [commonest] = intersectionOf(examples.map((example) => namesOf(ancestorAt(example, step))))
    .map((name) => ({ name, size: pool.reduce((sum, node) => sum + Number(has(ancestorAt(node, step), name)), 0) }))
    .sort((a, b) => b.size - a.size);
  const inColumn = sameColumnFilter(examples.map((example) => ancestorAt(example, step)));
  const isUnique = commonest?.size === 1 && (step > 0 || examples.some((example) => ITEM_TAG.test(example.tag)));
  // If most similar rows lack the feature, it only highlights some of them.
  const sample = ancestorAt(examples[0] as TagNode, step);
  const isFeatureless = (node: TagNode): boolean => {
    const { parent, children, classes } = ancestorAt(node, step);
    return parent === sample.parent && classes.length === 0 && children.length === sample.children.length;
  };
  const isHighlight = commonest && ITEM_TAG.test(sample.tag) && pool.filter(isFeatureless).length > commonest.size;
  return (node) => {
    const ancestor = ancestorAt(node, step);
    return inColumn(ancestor) && (!commonest || isUnique || isHighlight || has(ancestor, commonest.name));
  };
};

/** Passes elements whose container has the features of the examples' containers, or is a group of the same list. */
export const sameContainerFilter: NodeFilter = (pool, examples, step) => {
  const sample = ancestorAt(examples[0] as TagNode, step);
  const beside = distinctAncestors(pool, step).filter(({ parent }) => parent === sample.parent);
  const groups = new Set(groupsAmong(beside, sample));
  const all = examples.map((example) => ancestorAt(example, step).features);
  const shared = intersectionOf(all);
  const areAlike = all.every((features) => features.length === shared.length);
  return (node) => {
    const { features } = ancestorAt(node, step);
    if (groups.has(ancestorAt(node, step))) return true;
    return shared.every((feature) => features.includes(feature)) && (!areAlike || features.length === shared.length);
  };
};

/** Sibling containers that hold parts of one list: `.left` and `.right` columns, or sections with headings. */
function groupsAmong(beside: readonly TagNode[], sample: TagNode): TagNode[] {
  const without = (name: RegExp): TagNode[] => {
    const rest = ({ features }: TagNode): string => features.filter((feature) => !name.test(feature)).join();
    return beside.filter(
      (node) => rest(node) === rest(sample) && !node.features.some((feature) => SIDEBAR_NAME.test(feature)),
    );
  };
  const [columns, sections] = [without(COLUMN_CLASS), without(/^#/)];
  if (sample.features.some((feature) => SIDEBAR_NAME.test(feature))) return [];
  if (sample.tag === 'tbody') return sections;
  // The grids of one front page differ in their number of columns and their margins.
  if (sample.features.includes('.grid'))
    return beside.filter(
      ({ features }) =>
        features.includes('.grid') &&
        features.every((feature) => isLayout(feature) || sample.features.includes(feature)),
    );
  const hasName = sample.features.some((feature) => !COLUMN_CLASS.test(feature));
  const areHeaded =
    sections.length > 2 &&
    sections.every(({ children }) =>
      children.slice(0, 3).some((child) => subtreeOf(child).some(({ tag }) => HEADING.test(tag))),
    );
  return [...(hasName ? columns : []), ...(areHeaded ? sections : [])];
}

/** The level of the item's own element: the lowest one that repeats as items do, and not as fields do. */
export function itemLevel(samePath: readonly TagNode[], examples: readonly TagNode[]): number {
  const [sample] = examples as [TagNode];
  let pool = samePath;
  const levels = pathToRoot(sample).map((node, step) => {
    pool = pool.filter(sameKindFilter(pool, examples, step));
    const carriers = distinctAncestors(pool, step);
    const counts = groupBy(carriers, ({ parent }) => parent).map(({ length }) => length);
    const most = counts.reduce((a, b) => Math.max(a, b), 0);
    const countAt = (up: number): number => groupBy(examples, (each) => ancestorAt(each, up)).length;
    const examplesMerge = countAt(step + 1) < countAt(step);
    return { node, most, examplesMerge, varies: counts.some((count) => count !== most) };
  });
  const level = levels.findIndex(({ node, most, examplesMerge, varies }, step) => {
    if (examplesMerge || most < 2) return examplesMerge;
    if (isGridCell(node)) return true;
    const higher = levels.slice(step + 1).filter((each) => each.most > 1);
    // Old layouts give each item a little table of its own.
    if (node.tag === 'tr' && !varies && most <= 3 && (higher[0]?.most ?? 0) > 2) return false;
    if (levels.slice(0, step + 1).some((each) => ITEM_TAG.test(each.node.tag))) return true;
    const isFirstOfTag = examples.every((each) => ancestorAt(each, step).nth === 0) && node.classes.length === 0;
    if (isFirstOfTag && /^(?:li|article)$/.test(higher[0]?.node.tag ?? '')) return false;
    if (higher.every((each) => each.most <= most)) return true;
    if (INLINE_TAG.test(node.tag) && step === 0) return false;
    if (!varies && higher.some((each) => ITEM_TAG.test(each.node.tag))) return false;
    return (varies && most > 2) || (node.classes.length > 0 && step > 0);
  });
  // An element that is in no list is identified by its nearest ancestor with a feature.
  const named = levels.slice(0, 4).findIndex(({ node }) => node.features.length > 0 || HEADING.test(node.tag));
  return Math.max(level < 0 ? named : level, pathToRoot(sample).findIndex(isLink), 0);
}
