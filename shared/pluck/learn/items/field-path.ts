import { ancestorAt, CELL_TAG, pathToRoot, type TagNode } from '../page/page-index.ts';
import type { InducedList } from './find-list.ts';

/** The path from an item's element to one of its fields. */
export interface FieldPath {
  /** It starts inside the item (0), at a later sibling as `<dd>` does (1), or at an earlier one (-1). */
  readonly side: 0 | 1 | -1;
  /** The clicked example's elements from the top down, each with its position among similar siblings. */
  readonly steps: readonly { readonly sample: TagNode; readonly rank: number }[];
}

const MAX_SIBLING_DISTANCE = 12;

export function itemElementsOf({ keyNodes, level }: InducedList): TagNode[] {
  return keyNodes.map((keyNode) => ancestorAt(keyNode, level));
}

function mostSimilar(sample: TagNode, nodes: readonly TagNode[]): TagNode[] {
  const sameTag = nodes.filter(({ tag }) => tag === sample.tag);
  if (CELL_TAG.test(sample.tag)) return sameTag;
  if (sample.features.length === 0) return sameTag.filter(({ features }) => features.length === 0);
  const similarity = sameTag.map(
    ({ features }) => features.filter((feature) => sample.features.includes(feature)).length,
  );
  const best = similarity.reduce((a, b) => Math.max(a, b), 1);
  return sameTag.filter((_, index) => similarity[index] === best);
}

/** The siblings between an item and the next one on that side, the nearest first. */
function neighbours(item: TagNode, side: number, items: ReadonlySet<TagNode>): TagNode[] {
  const found: TagNode[] = [];
  for (let distance = 1; distance <= MAX_SIBLING_DISTANCE; distance++) {
    const sibling = item.parent?.children[item.index + side * distance];
    if (!sibling || items.has(sibling)) break;
    found.push(sibling);
  }
  return found;
}

/** Undefined when `node` belongs to no item. */
export function pathTo(node: TagNode, items: ReadonlySet<TagNode>): FieldPath | undefined {
  const ancestors = pathToRoot(node);
  const stepsFrom = (level: number, first?: readonly TagNode[]): FieldPath['steps'] =>
    ancestors
      .slice(0, level)
      .reverse()
      .map((sample, step) => {
        const choices = (step === 0 && first) || (sample.parent?.children ?? []);
        return { sample, rank: mostSimilar(sample, choices).indexOf(sample) };
      });
  const inside = ancestors.findIndex((each) => items.has(each));
  if (inside >= 0) return { side: 0, steps: stepsFrom(inside) };

  for (const [level, beside] of ancestors.entries()) {
    const row = beside.parent?.children.filter((sibling) => items.has(sibling)) ?? [];
    const [first, last] = [row[0], row.at(-1)];
    if (!first || !last) continue;
    // An element between two items belongs to the later one if the first item has one before it too.
    const has = (item: TagNode, side: number): boolean => mostSimilar(beside, neighbours(item, side, items)).length > 0;
    const side = has(first, -1) && !has(last, 1) ? -1 : 1;
    const choices = row.map((item) => neighbours(item, side, items)).find((near) => near.includes(beside));
    return choices && { side, steps: stepsFrom(level + 1, choices) };
  }
  return undefined;
}

export function followPath(
  { side, steps }: FieldPath,
  item: TagNode,
  items: ReadonlySet<TagNode>,
): TagNode | undefined {
  let node: TagNode | undefined = item;
  for (const [step, { sample, rank }] of steps.entries()) {
    const choices: readonly TagNode[] = step === 0 && side ? neighbours(item, side, items) : (node?.children ?? []);
    node = mostSimilar(sample, choices)[rank];
  }
  return node;
}
