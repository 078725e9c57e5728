import { groupBy } from '../../../group-by.ts';
import { intersectionOf } from '../page/features.ts';
import {
  ancestorAt,
  hasOwnText,
  isLink,
  type PageIndex,
  pathToRoot,
  type TagNode,
  textOf,
} from '../page/page-index.ts';
import { conditionExcluding, type ItemCondition } from './conditions.ts';
import { findOutliers, nonItemExclusions } from './outliers.ts';
import { itemLevel, sameContainerFilter, sameKindFilter } from './similarity.ts';
import { variantsOf } from './variants.ts';

/** Items that share one tag path. */
export interface InducedList {
  /** Each item's key node: the element that corresponds to the one the user clicked. */
  readonly keyNodes: readonly TagNode[];
  /** How many levels above its key node an item's own element is. */
  readonly level: number;
  readonly conditions: readonly ItemCondition[];
}

/** Generalises from `examples`, which share a tag path, to their whole list, leaving out those like `wrong`. */
export function findList(page: PageIndex, examples: readonly TagNode[], wrong: readonly TagNode[]): InducedList {
  const [sample] = examples as [TagNode];
  const usable = sample.samePath.filter(
    (node) => isLink(node) === isLink(sample) && (node.tag === 'img' || hasOwnText(node) || textOf(page, node) !== ''),
  );
  const level = itemLevel(usable, examples);
  let keyNodes = usable;
  for (const step of pathToRoot(sample).keys()) {
    keyNodes = keyNodes.filter((step <= level ? sameKindFilter : sameContainerFilter)(keyNodes, examples, step));
  }
  keyNodes = oneForEachItem(keyNodes, examples, level);
  const variants = variantsOf({ keyNodes, examples, level }, usable);
  const all = new Set([...keyNodes, ...oneForEachItem([...examples, ...variants], examples, level)]);
  keyNodes = usable.filter((node) => all.has(node));

  const conditions: ItemCondition[] = [];
  for (const node of [...findOutliers(page, { keyNodes, examples, level }), ...wrong]) {
    const condition =
      keyNodes.includes(node) &&
      conditionExcluding(node, { keyNodes, examples, level }, nonItemExclusions(node, level));
    if (!condition) continue;
    conditions.push(condition);
    keyNodes = keyNodes.filter(condition.passes);
  }
  return { keyNodes, level, conditions };
}

/** Picks one key node in an item that has several candidates, such as a headline and a link to comments. */
function oneForEachItem(pool: readonly TagNode[], examples: readonly TagNode[], level: number): TagNode[] {
  const groups = groupBy(pool, (node) => ancestorAt(node, level));
  if (groups.length === pool.length) return [...pool];
  const carriers = new Map<string, number>();
  for (const choices of groups) {
    const features = new Set(
      choices.flatMap((node) =>
        pathToRoot(node)
          .slice(0, level)
          .flatMap((each) => each.features),
      ),
    );
    for (const feature of features) carriers.set(feature, (carriers.get(feature) ?? 0) + 1);
  }
  // A feature that few items have, such as a wiki's `.redirect`, does not identify a part of the item.
  const isRole = (feature: string): boolean => 2 * (carriers.get(feature) ?? 0) > groups.length;
  const signatureOf = (node: TagNode): string[] =>
    pathToRoot(node).flatMap((each, step) => (step < level ? `${step} ${each.features.filter(isRole).join('')}` : []));
  const signature = new Set(examples.flatMap(signatureOf));
  const similarity = (node: TagNode): number => signatureOf(node).filter((part) => signature.has(part)).length;
  const mostSimilar = (choices: readonly TagNode[]): readonly TagNode[] => {
    if (choices.length < 2) return choices;
    const best = choices.reduce((most, node) => Math.max(most, similarity(node)), 0);
    return choices.filter((node) => similarity(node) === best);
  };
  const positions = examples.map((example) => {
    const choices = mostSimilar(pool.filter((node) => ancestorAt(node, level) === ancestorAt(example, level)));
    return [choices.indexOf(example), choices.indexOf(example) - choices.length];
  });
  const [position = 0] = intersectionOf(positions);
  return groups.flatMap(
    (choices) => choices.find((node) => examples.includes(node)) ?? mostSimilar(choices).at(position) ?? [],
  );
}
