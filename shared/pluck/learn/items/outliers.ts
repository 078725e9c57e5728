import { groupBy } from '../../../group-by.ts';
import { intersectionOf, isStableName } from '../page/features.ts';
import {
  ancestorAt,
  ancestorsOrSelf,
  HEADING,
  type IndexedElement,
  type PageIndex,
  subtreeOf,
  textOf,
} from '../page/page-index.ts';
import { linkShapeOf, structureOf } from '../page/structure.ts';
import type { CandidateList } from './conditions.ts';

/** More than this are the groups of one long list. */
const FEW_LISTS = 4;
const UPWARD = /^(?:\.\.\/?|parent directory\/?)$/i;
const ADVERT = /(?:^|[-_])(?:ads?|advert\w*|sponsor\w*|promo(?:ted)?)(?:$|[-_])/i;
const FURNITURE =
  /(?:^|[-_])(?:(?:sub)?totals?|more|(?:view|see|show)-?all|pag(?:er|ination)|cloned?|duplicate|placeholder|skeleton)$/i;

/** The conditions that an advert, a total or the like fails, by its own word for what it is. */
export function nonItemExclusions(anchor: IndexedElement, level: number): string[] {
  const named = (spots: readonly IndexedElement[], names: RegExp): string[] =>
    spots.flatMap(({ classes }) => classes.filter((name) => names.test(name) && isStableName(name)));
  const line = ancestorsOrSelf(anchor).slice(0, level + 1);
  const labels = subtreeOf(ancestorAt(anchor, level)).filter((spot) => !line.includes(spot));
  return [
    ...[...named(line, ADVERT), ...named(line, FURNITURE)].map((name) => `:not(.${name})`),
    ...line.flatMap(({ traits }) =>
      traits.flatMap((trait) => (/^\[colspan="(?!1")/.test(trait) ? `:not(${trait})` : [])),
    ),
    ...named(labels, /sponsored|promoted/i).map((name) => `:not(:has(.${name}))`),
  ];
}

/** What stands like the examples but is plainly something else, as a menu is, so that nobody need click it away. */
export function findOutliers(outline: PageIndex, guess: CandidateList): IndexedElement[] {
  const { anchors, examples, level } = guess;
  const isMarked = ancestorsOrSelf(examples[0]).some(({ traits }, step) => step <= level && traits.length > 0);
  // Where the examples have such names too, as in a list of small ads, those say nothing.
  const areNamesTelling = examples.every((example) => nonItemExclusions(example, level).length === 0);
  const found = [
    ...anchors.filter((anchor) => areNamesTelling && nonItemExclusions(anchor, level).length > 0),
    ...anchors.slice(0, 1).filter((spot) => UPWARD.test(textOf(outline, spot))),
    ...headingRow(guess),
    ...(isMarked ? [] : [...otherLists(guess), ...oddEnds(outline, guess), ...refrains(outline, guess)]),
  ];
  return found.filter((spot) => !examples.includes(spot));
}

/** A table's first row, where it alone is bold or coloured. */
function headingRow({ anchors, level }: CandidateList): IndexedElement[] {
  const [first, ...others] = anchors.slice(0, 20).map((anchor) => ancestorAt(anchor, level));
  const isBold = (row: IndexedElement): boolean =>
    row.children.every((cell) => subtreeOf(cell).some(({ tag }) => /^(?:b|strong|th)$/.test(tag)));
  const isColoured = ({ traits }: IndexedElement): boolean => traits.some((trait) => /^\[bgcolor|head/i.test(trait));
  const standsOut = first?.tag === 'tr' && [isBold, isColoured].some((is) => is(first) && !others.some(is));
  return standsOut && others.length > 1 ? anchors.slice(0, 1) : [];
}

/** The tag of the heading just before a list, or before what holds nothing else. */
function headingOver(list: IndexedElement): string | undefined {
  const outermost = ancestorsOrSelf(list).find(({ index }) => index > 0);
  const before = outermost?.parent?.children.slice(Math.max(0, outermost.index - 2), outermost.index) ?? [];
  return before.findLast(({ tag }) => HEADING.test(tag))?.tag;
}

/** One anchor of each other list that shares no build, or no shape of address, with the examples' own. */
function otherLists({ anchors, examples, level }: CandidateList): IndexedElement[] {
  const lists = groupBy(anchors, (anchor) => ancestorAt(anchor, level + 1));
  const own = lists.filter((list) => examples.some((example) => list.includes(example)));
  if (lists.length === own.length || lists.length > FEW_LISTS) return [];
  const headingOf = ([anchor]: readonly IndexedElement[]): string | undefined =>
    anchor && headingOver(ancestorAt(anchor, level + 1));
  const heading = headingOf(own[0] ?? []);
  // A row of like headings parts one list into groups.
  if (heading && lists.length > 2 && lists.every((list) => headingOf(list) === heading)) return [];
  const buildOf = (anchor: IndexedElement): string => structureOf(ancestorAt(anchor, level)).join();
  const [builds, shapes] = [new Set(own.flat().map(buildOf)), new Set(own.flat().map(linkShapeOf))];
  const isUniform = shapes.size === 1 && own.flat().length > 2;
  const isOther = (list: readonly IndexedElement[]): boolean =>
    !list.some((anchor) => builds.has(buildOf(anchor))) ||
    (isUniform && !list.some((anchor) => shapes.has(linkShapeOf(anchor)))) ||
    (heading !== undefined && list === lists[0] && !headingOf(list));
  return lists.flatMap((list) =>
    (list.length > 1 || own.flat().length > FEW_LISTS) && isOther(list) ? list.slice(0, 1) : [],
  );
}

/** The first or last anchor, if it leads to another kind of place, and lacks a part of the rest or alone is in prose. */
function oddEnds(outline: PageIndex, { anchors, level }: CandidateList): IndexedElement[] {
  const between = anchors.slice(1, -1);
  if (between.length < 3) return [];
  const shapes = new Set(between.map(linkShapeOf));
  const odd = [...anchors.slice(0, 1), ...anchors.slice(-1)].filter((anchor) => !shapes.has(linkShapeOf(anchor)));
  const usual = odd.length > 0 ? intersectionOf(between.map((anchor) => structureOf(ancestorAt(anchor, level)))) : [];
  const isInProse = (anchor: IndexedElement): boolean =>
    textOf(outline, ancestorAt(anchor, level)).length > 2 * textOf(outline, anchor).length;
  return odd.filter(
    (anchor) =>
      usual.some((part) => !structureOf(ancestorAt(anchor, level)).includes(part)) ||
      (isInProse(anchor) && !between.some(isInProse)),
  );
}

/** Where items have no element of their own: the link that says the same after each, such as "PDF". */
function refrains(outline: PageIndex, { anchors, examples, level }: CandidateList): IndexedElement[] {
  if (level > 0 || examples[0]?.tag !== 'a') return [];
  const sayings = groupBy(anchors, (anchor) => textOf(outline, anchor));
  return sayings.flatMap((same) =>
    same.length > 2 && 3 * same.length > sayings.length && !examples.some((each) => same.includes(each))
      ? same.slice(0, 1)
      : [],
  );
}
