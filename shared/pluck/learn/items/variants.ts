import { groupBy } from '../../../group-by.ts';
import { isLayout } from '../page/features.ts';
import { ancestorAt, isLink, pathToRoot, type TagNode } from '../page/page-index.ts';
import { structureOf } from '../page/structure.ts';
import { sameColumnFilter } from '../page/table-cells.ts';
import type { CandidateList } from './conditions.ts';
import { ITEM_TAG } from './similarity.ts';

const DIVIDER_NAME = /head|divid|separat|group|section|month|letter/i;

/** Finds items of the same list that have other classes, such as `.file` rows among `.folder` rows. */
export function variantsOf({ keyNodes, examples, level }: CandidateList, pool: readonly TagNode[]): TagNode[] {
  const itemOf = (keyNode: TagNode): TagNode => ancestorAt(keyNode, level);
  const items = new Set(keyNodes.map(itemOf));
  const lists = new Set(Array.from(items, ({ parent }) => parent));
  const others = pool.filter((node) => lists.has(itemOf(node).parent) && !items.has(itemOf(node)));
  if (others.length === 0) return [];

  const [sample] = examples as [TagNode];
  const inside = (keyNode: TagNode): TagNode[] => pathToRoot(keyNode).slice(0, level);
  const roleOf = (keyNode: TagNode): string =>
    inside(keyNode)
      .flatMap(({ features }) => features.filter((feature) => !isLayout(feature)))
      .join();
  const stemOf = (keyNode: TagNode): string => itemOf(keyNode).features.join().replace(/\d+/g, '');
  // The item's features or its link's may differ, but not both.
  const structureKeysOf = (keyNode: TagNode): string[] =>
    [itemOf(keyNode), ...(isLink(keyNode) ? [keyNode] : [])].map((node) => structureOf(itemOf(keyNode), [node]).join());
  const structures = new Set(keyNodes.flatMap(structureKeysOf));
  // Most `<div>`s have a similar structure, so it counts only for item tags and for classes like `row1` and `row2`.
  const hasSameStructure = (keyNode: TagNode): boolean =>
    (ITEM_TAG.test(itemOf(keyNode).tag) || stemOf(keyNode) === stemOf(sample)) &&
    structureKeysOf(keyNode).some((structure) => structures.has(structure));
  const inColumn = inside(sample).map((_, step) =>
    sameColumnFilter(examples.map((example) => ancestorAt(example, step))),
  );

  const alike = others.filter(
    (node) =>
      !itemOf(node).features.some(
        (feature) => DIVIDER_NAME.test(feature) && !itemOf(sample).features.includes(feature),
      ) &&
      inColumn.every((holds, step) => holds(ancestorAt(node, step))) &&
      ((roleOf(node) !== '' && roleOf(node) === roleOf(sample)) || hasSameStructure(node)),
  );
  // A single different item is more likely a heading.
  return groupBy(alike, itemOf).length > 1 ? alike : [];
}
