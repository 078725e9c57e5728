import { groupBy } from '../../../group-by.ts';
import { advertLabelOf, sponsoredLinkOf } from '../page/advert-marks.ts';
import { intersectionOf, isStableName } from '../page/features.ts';
import {
  ancestorAt,
  HEADING,
  type PageIndex,
  pathToRoot,
  subtreeOf,
  type TagNode,
  textOf,
} from '../page/page-index.ts';
import { linkShapeOf, structureOf } from '../page/structure.ts';
import type { CandidateList } from './conditions.ts';

/** More lists than this are taken for the groups of one long list. */
const MAX_SEPARATE_LISTS = 4;
const PARENT_LINK_TEXT = /^(?:\.\.\/?|parent directory\/?)$/i;
const ADVERT_CLASS =
  /(?:^|[-_])(?:ads?|advert\w*|sponsor\w*|promo(?:ted)?|(?:paid|partner)[-_](?:content|post))(?:$|[-_])/i;
const NON_ITEM_CLASS =
  /(?:^|[-_])(?:(?:sub)?totals?|more|(?:view|see|show)-?all|pag(?:er|ination)|cloned?|duplicate|placeholder|skeleton)$/i;

/** Conditions such as `:not(.sponsored)` for an item whose markup calls it an advert, a total or a pager. */
export function nonItemExclusions(keyNode: TagNode, level: number): string[] {
  const named = (nodes: readonly TagNode[], names: RegExp): string[] =>
    nodes.flatMap(({ classes }) =>
      classes.filter((name) => names.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, '-')) && isStableName(name)),
    );
  const ancestors = pathToRoot(keyNode).slice(0, level + 1);
  const labels = subtreeOf(ancestorAt(keyNode, level)).filter((node) => !ancestors.includes(node));
  return [
    ...[...named(ancestors, ADVERT_CLASS), ...named(ancestors, NON_ITEM_CLASS)].map((name) => `:not(.${name})`),
    ...ancestors.flatMap(({ features }) =>
      features.flatMap((feature) => (/^\[colspan="(?!1")/.test(feature) ? `:not(${feature})` : [])),
    ),
    ...named(labels, /sponsored|promoted/i).map((name) => `:not(:has(.${name}))`),
    ...labels.flatMap(advertLabelOf).map((label) => `:not(:has(${label}))`),
    ...ancestors.flatMap(sponsoredLinkOf).map((feature) => `:not(${feature})`),
  ];
}

/** Candidates that are plainly not items, such as menu links, so that the user need not click them away. */
export function findOutliers(page: PageIndex, candidates: CandidateList): TagNode[] {
  const { keyNodes, examples, level } = candidates;
  const hasFeature = pathToRoot(examples[0]).some(({ features }, step) => step <= level && features.length > 0);
  // If the examples have such classes too, as in a list of small ads, the classes prove nothing.
  const namesDistinguish = examples.every((example) => nonItemExclusions(example, level).length === 0);
  const found = [
    ...keyNodes.filter((keyNode) => namesDistinguish && nonItemExclusions(keyNode, level).length > 0),
    ...keyNodes.slice(0, 1).filter((node) => PARENT_LINK_TEXT.test(textOf(page, node))),
    ...headingRow(candidates),
    ...(hasFeature
      ? []
      : [...otherLists(candidates), ...oddFirstOrLast(page, candidates), ...repeatedLinks(page, candidates)]),
  ];
  return found.filter((node) => !examples.includes(node));
}

/** A table's first row, where it alone is bold or coloured. */
function headingRow({ keyNodes, level }: CandidateList): TagNode[] {
  const [first, ...others] = keyNodes.slice(0, 20).map((keyNode) => ancestorAt(keyNode, level));
  const isBold = (row: TagNode): boolean =>
    row.children.every((cell) => subtreeOf(cell).some(({ tag }) => /^(?:b|strong|th)$/.test(tag)));
  const isColoured = ({ features }: TagNode): boolean => features.some((feature) => /^\[bgcolor|head/i.test(feature));
  const standsOut = first?.tag === 'tr' && [isBold, isColoured].some((is) => is(first) && !others.some(is));
  return standsOut && others.length > 1 ? keyNodes.slice(0, 1) : [];
}

/** The tag of the heading just before a list or its wrappers. */
function headingOver(list: TagNode): string | undefined {
  const outermost = pathToRoot(list).find(({ index }) => index > 0);
  const before = outermost?.parent?.children.slice(Math.max(0, outermost.index - 2), outermost.index) ?? [];
  return before.findLast(({ tag }) => HEADING.test(tag))?.tag;
}

/** One key node of each other list whose items differ from the examples' in structure or link shape. */
function otherLists({ keyNodes, examples, level }: CandidateList): TagNode[] {
  const lists = groupBy(keyNodes, (keyNode) => ancestorAt(keyNode, level + 1));
  const own = lists.filter((list) => examples.some((example) => list.includes(example)));
  if (lists.length === own.length || lists.length > MAX_SEPARATE_LISTS) return [];
  const headingOf = ([keyNode]: readonly TagNode[]): string | undefined =>
    keyNode && headingOver(ancestorAt(keyNode, level + 1));
  const heading = headingOf(own[0] ?? []);
  // Lists under headings of one rank are the groups of one list.
  if (heading && lists.length > 2 && lists.every((list) => headingOf(list) === heading)) return [];
  const structureKeyOf = (keyNode: TagNode): string => structureOf(ancestorAt(keyNode, level)).join();
  const [structures, shapes] = [new Set(own.flat().map(structureKeyOf)), new Set(own.flat().map(linkShapeOf))];
  const isUniform = shapes.size === 1 && own.flat().length > 2;
  const isOther = (list: readonly TagNode[]): boolean =>
    !list.some((keyNode) => structures.has(structureKeyOf(keyNode))) ||
    (isUniform && !list.some((keyNode) => shapes.has(linkShapeOf(keyNode)))) ||
    (heading !== undefined && list === lists[0] && !headingOf(list));
  return lists.flatMap((list) =>
    (list.length > 1 || own.flat().length > MAX_SEPARATE_LISTS) && isOther(list) ? list.slice(0, 1) : [],
  );
}

/** The first or last key node, if its link has another shape and it lacks a usual part or is in a sentence. */
function oddFirstOrLast(page: PageIndex, { keyNodes, level }: CandidateList): TagNode[] {
  const between = keyNodes.slice(1, -1);
  if (between.length < 3) return [];
  const shapes = new Set(between.map(linkShapeOf));
  const odd = [...keyNodes.slice(0, 1), ...keyNodes.slice(-1)].filter((keyNode) => !shapes.has(linkShapeOf(keyNode)));
  const usual = odd.length > 0 ? intersectionOf(between.map((keyNode) => structureOf(ancestorAt(keyNode, level)))) : [];
  const isInProse = (keyNode: TagNode): boolean =>
    textOf(page, ancestorAt(keyNode, level)).length > 2 * textOf(page, keyNode).length;
  return odd.filter(
    (keyNode) =>
      usual.some((part) => !structureOf(ancestorAt(keyNode, level)).includes(part)) ||
      (isInProse(keyNode) && !between.some(isInProse)),
  );
}

/** Where items are bare links: a link with the same text after each, such as "PDF". */
function repeatedLinks(page: PageIndex, { keyNodes, examples, level }: CandidateList): TagNode[] {
  if (level > 0 || examples[0]?.tag !== 'a') return [];
  const byText = groupBy(keyNodes, (keyNode) => textOf(page, keyNode));
  return byText.flatMap((same) =>
    same.length > 2 && 3 * same.length > byText.length && !examples.some((each) => same.includes(each))
      ? same.slice(0, 1)
      : [],
  );
}
