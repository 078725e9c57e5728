import { groupBy } from '../../../group-by.ts';
import { isLayout } from '../page/features.ts';
import { ancestorAt, HEADING, pathToRoot, subtreeOf, type TagNode } from '../page/page-index.ts';
import { itemElementsOf } from './field-path.ts';
import type { InducedList } from './find-list.ts';
import { nonItemExclusions } from './outliers.ts';

const signatureOf = (keyNode: TagNode, level: number): string =>
  pathToRoot(keyNode)
    .slice(0, level + 1)
    // A lead story often has a larger heading.
    .map(({ tag, features }) => (features.length > 0 ? tag.replace(HEADING, 'h') : tag) + features.join(''))
    .join();

/**
 * Finds items at other tag paths, grouped by path: those of the same list with another wrapper, and, once the user has
 * clicked one kind of item at two depths, that kind at every depth.
 */
export function findAtOtherPaths(lists: readonly InducedList[]): TagNode[][] {
  const known = new Set(lists.map(({ keyNodes }) => keyNodes[0]?.samePath));
  const found = lists.flatMap((list) => {
    const [sample] = list.keyNodes;
    if (!sample) return [];
    const similarList = lists.find(
      (other) =>
        other !== list &&
        other.keyNodes[0] &&
        signatureOf(other.keyNodes[0], list.level) === signatureOf(sample, list.level),
    );
    return similarList
      ? atAnyDepth(sample, similarList.keyNodes[0] as TagNode, list.level)
      : [...wrappedDifferently(list, sample), ...leadOf(list, sample)];
  });
  return groupBy([...new Set(found)], ({ samePath }) => samePath).filter(([node]) => !known.has(node?.samePath));
}

function atAnyDepth(sample: TagNode, other: TagNode, level: number): TagNode[] {
  const around = pathToRoot(ancestorAt(sample, level + 1)).find((node) => pathToRoot(other).includes(node));
  const signature = signatureOf(sample, level);
  return around
    ? subtreeOf(around).filter((node) => node.tag === sample.tag && signatureOf(node, level) === signature)
    : [];
}

function wrappedDifferently(list: InducedList, sample: TagNode): TagNode[] {
  const featureLevel = pathToRoot(sample).findIndex(({ features }) => features.some((feature) => !isLayout(feature)));
  if (featureLevel < 0 || featureLevel > list.level) return [];
  // Among bare headings, one of another rank is no lead story but another level of the outline.
  if (list.level === 0 && HEADING.test(sample.tag)) return [];
  const items = new Set(itemElementsOf(list));
  const item = ancestorAt(sample, list.level);
  const hasSameFeatures = (node: TagNode): boolean =>
    signatureOf(node, 0) === signatureOf(ancestorAt(sample, featureLevel), 0);
  const isLikeAnItem = ({ tag, features }: TagNode): boolean =>
    featureLevel === list.level || (tag === item.tag && item.features.every((feature) => features.includes(feature)));
  return [...new Set(Array.from(items, ({ parent }) => parent))]
    .flatMap((parent) => parent?.children.filter((other) => !items.has(other) && isLikeAnItem(other)) ?? [])
    .flatMap((other) => {
      // A sibling that holds several matches is another list, not an item.
      const [container, ...more] = subtreeOf(other).filter(hasSameFeatures);
      const keyNode = container && subtreeOf(container).find((node) => signatureOf(node, 0) === signatureOf(sample, 0));
      const isOwn =
        keyNode && more.length === 0 && nonItemExclusions(keyNode, pathToRoot(keyNode).indexOf(other)).length === 0;
      return isOwn ? keyNode : [];
    });
}

/** A lead story: one card like the list's, which stands alone just before the grid. */
function leadOf(list: InducedList, sample: TagNode): TagNode[] {
  const roleOf = ({ tag, features }: TagNode): string[] => [
    tag.replace(HEADING, 'h'),
    ...features.filter((each) => !isLayout(each)),
  ];
  const inItem = pathToRoot(sample).slice(0, list.level + 1);
  const depth = inItem.findLastIndex((node) => roleOf(node).length > 1) + 1;
  if (depth < 2 || list.keyNodes.length < 2) return [];
  const rolesOf = (node: TagNode): string => pathToRoot(node).slice(0, depth).map(roleOf).join(' ');
  const roles = rolesOf(sample);
  for (const { parent, index } of pathToRoot(sample).slice(list.level + 1, list.level + 3)) {
    const before = parent?.children[index - 1];
    if (!before) continue;
    const [lead, ...more] = subtreeOf(before).filter((node) => rolesOf(node) === roles);
    return lead && more.length === 0 && nonItemExclusions(lead, depth - 1).length === 0 ? [lead] : [];
  }
  return [];
}
