import { lastBefore } from '../../check/selector.ts';
import { HEADING, isLink, type PageIndex, pathToRoot, type TagNode, textOf } from '../page/page-index.ts';
import { isDate } from './field-names.ts';
import { itemElementsOf, pathTo } from './field-path.ts';
import { findList, type InducedList } from './find-list.ts';

const startOf = ({ element }: TagNode): number => element.start;
const isLinked = (node: TagNode): boolean => pathToRoot(node).some(isLink);
const isMarkedAsHeading = (node: TagNode): boolean =>
  pathToRoot(node)
    .slice(0, 2)
    .some(({ tag }) => HEADING.test(tag) || /^(?:dt|th|caption|summary)$/.test(tag));

export function headingOver(item: TagNode, headings: readonly TagNode[]): TagNode | undefined {
  return lastBefore(headings, startOf(item), startOf);
}

function areAlike(one: TagNode | undefined, other: TagNode | undefined): boolean {
  const [features = [], others = []] = [one?.features, other?.features].map((all) =>
    all?.filter((each) => each[0] !== '#'),
  );
  return features.length + others.length === 0 || features.some((feature) => others.includes(feature));
}

/** If `node` is a heading over a group of the lists' items, such as a day, then all such headings in the page's order. */
export function groupHeadings(page: PageIndex, node: TagNode, lists: readonly InducedList[]): TagNode[] | undefined {
  const keyNode = lists[0]?.keyNodes[0];
  if (!keyNode || node.tag === 'img') return undefined;
  const items = new Set(lists.flatMap(itemElementsOf));
  const isInItem = (each: TagNode): boolean => pathToRoot(each).some((ancestor) => items.has(ancestor));
  if (isInItem(node) || [...items].some(({ parent }) => parent === node)) return undefined;
  // A linked heading is a lead story, and one with the items' own tags and link is one more item.
  const isDated = isDate(page, node);
  if (!isDated && (isLinked(node) || (node.samePath === keyNode.samePath && !isLinked(keyNode)))) return undefined;

  const alike = node.samePath.filter(
    (other) => areAlike(other, node) && areAlike(other.parent, node.parent) && !isInItem(other),
  );
  const over = [...items].map((item) => headingOver(item, alike));
  const used = new Set(over);
  const headings = alike.filter((each) => used.has(each));
  if (!headings.includes(node) || 2 * over.filter(Boolean).length <= items.size) return undefined;
  // What stands beside each single item, or also after the last, is an ordinary field.
  const path = pathTo(node, items);
  if (path && (headings.length === items.size || (path.side === 1 && alike.length > headings.length))) return undefined;
  return isDated || isMarkedAsHeading(node) || (headings.length > 1 && !over.includes(undefined))
    ? headings
    : undefined;
}

/** Whether what was taken for the items are only the headings over groups of things like `node`. */
export function areHeadingsOver(page: PageIndex, lists: readonly InducedList[], node: TagNode): boolean {
  const [list, other] = lists;
  const heading = list?.keyNodes.findLast((keyNode) => startOf(keyNode) < startOf(node));
  if (!list || !heading || other || isLinked(heading) || !isLinked(node)) return false;
  // A card's title is also over its tags, but they are shorter.
  const isOverLonger = isMarkedAsHeading(heading) && textOf(page, node).length > textOf(page, heading).length;
  if (!isOverLonger && !isDate(page, heading)) return false;
  const under = findList(page, [node], []);
  return under.keyNodes.length > list.keyNodes.length && groupHeadings(page, heading, [under]) !== undefined;
}
