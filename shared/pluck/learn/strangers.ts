import { groupBy } from '../../group-by.ts';
import { partsOf, shapeOf } from './build.ts';
import { above, HEADING, lineOf, type Outline, type Spot, within, wordsOf } from './outline.ts';
import type { Guess } from './tell-apart.ts';
import { isLasting, sharedBy } from './traits.ts';

/** More than this are the groups of one long list. */
const FEW_LISTS = 4;
const UPWARD = /^(?:\.\.\/?|parent directory\/?)$/i;
const ADVERT = /(?:^|[-_])(?:ads?|advert\w*|sponsor\w*|promo(?:ted)?)(?:$|[-_])/i;
const FURNITURE =
  /(?:^|[-_])(?:(?:sub)?totals?|more|(?:view|see|show)-?all|pag(?:er|ination)|cloned?|duplicate|placeholder|skeleton)$/i;

/** The conditions that an advert, a total or the like fails, by its own word for what it is. */
export function giveaways(anchor: Spot, level: number): string[] {
  const named = (spots: readonly Spot[], names: RegExp): string[] =>
    spots.flatMap(({ classes }) => classes.filter((name) => names.test(name) && isLasting(name)));
  const line = lineOf(anchor).slice(0, level + 1);
  const labels = within(above(anchor, level)).filter((spot) => !line.includes(spot));
  return [
    ...[...named(line, ADVERT), ...named(line, FURNITURE)].map((name) => `:not(.${name})`),
    ...line.flatMap(({ traits }) =>
      traits.flatMap((trait) => (/^\[colspan="(?!1")/.test(trait) ? `:not(${trait})` : [])),
    ),
    ...named(labels, /sponsored|promoted/i).map((name) => `:not(:has(.${name}))`),
  ];
}

/** What stands like the examples but is plainly something else, as a menu is, so that nobody need click it away. */
export function strangers(outline: Outline, guess: Guess): Spot[] {
  const { anchors, examples, level } = guess;
  const isMarked = lineOf(examples[0]).some(({ traits }, step) => step <= level && traits.length > 0);
  // Where the examples have such names too, as in a list of small ads, those say nothing.
  const areNamesTelling = examples.every((example) => giveaways(example, level).length === 0);
  const found = [
    ...anchors.filter((anchor) => areNamesTelling && giveaways(anchor, level).length > 0),
    ...anchors.slice(0, 1).filter((spot) => UPWARD.test(wordsOf(outline, spot))),
    ...headingRow(guess),
    ...(isMarked ? [] : [...otherLists(guess), ...oddEnds(outline, guess), ...refrains(outline, guess)]),
  ];
  return found.filter((spot) => !examples.includes(spot));
}

/** A table's first row, where it alone is bold or coloured. */
function headingRow({ anchors, level }: Guess): Spot[] {
  const [first, ...others] = anchors.slice(0, 20).map((anchor) => above(anchor, level));
  const isBold = (row: Spot): boolean =>
    row.children.every((cell) => within(cell).some(({ tag }) => /^(?:b|strong|th)$/.test(tag)));
  const isColoured = ({ traits }: Spot): boolean => traits.some((trait) => /^\[bgcolor|head/i.test(trait));
  const standsOut = first?.tag === 'tr' && [isBold, isColoured].some((is) => is(first) && !others.some(is));
  return standsOut && others.length > 1 ? anchors.slice(0, 1) : [];
}

/** The tag of the heading just before a list, or before what holds nothing else. */
function headingOver(list: Spot): string | undefined {
  const outermost = lineOf(list).find(({ index }) => index > 0);
  const before = outermost?.parent?.children.slice(Math.max(0, outermost.index - 2), outermost.index) ?? [];
  return before.findLast(({ tag }) => HEADING.test(tag))?.tag;
}

/** One anchor of each other list that shares no build, or no shape of address, with the examples' own. */
function otherLists({ anchors, examples, level }: Guess): Spot[] {
  const lists = groupBy(anchors, (anchor) => above(anchor, level + 1));
  const own = lists.filter((list) => examples.some((example) => list.includes(example)));
  if (lists.length === own.length || lists.length > FEW_LISTS) return [];
  const headingOf = ([anchor]: readonly Spot[]): string | undefined => anchor && headingOver(above(anchor, level + 1));
  const heading = headingOf(own[0] ?? []);
  // A row of like headings parts one list into groups.
  if (heading && lists.length > 2 && lists.every((list) => headingOf(list) === heading)) return [];
  const buildOf = (anchor: Spot): string => partsOf(above(anchor, level)).join();
  const [builds, shapes] = [new Set(own.flat().map(buildOf)), new Set(own.flat().map(shapeOf))];
  const isUniform = shapes.size === 1 && own.flat().length > 2;
  const isOther = (list: readonly Spot[]): boolean =>
    !list.some((anchor) => builds.has(buildOf(anchor))) ||
    (isUniform && !list.some((anchor) => shapes.has(shapeOf(anchor)))) ||
    (heading !== undefined && list === lists[0] && !headingOf(list));
  return lists.flatMap((list) =>
    (list.length > 1 || own.flat().length > FEW_LISTS) && isOther(list) ? list.slice(0, 1) : [],
  );
}

/** The first or last anchor, if it leads to another kind of place, and lacks a part of the rest or alone is in prose. */
function oddEnds(outline: Outline, { anchors, level }: Guess): Spot[] {
  const between = anchors.slice(1, -1);
  if (between.length < 3) return [];
  const shapes = new Set(between.map(shapeOf));
  const odd = [...anchors.slice(0, 1), ...anchors.slice(-1)].filter((anchor) => !shapes.has(shapeOf(anchor)));
  const usual = odd.length > 0 ? sharedBy(between.map((anchor) => partsOf(above(anchor, level)))) : [];
  const isInProse = (anchor: Spot): boolean =>
    wordsOf(outline, above(anchor, level)).length > 2 * wordsOf(outline, anchor).length;
  return odd.filter(
    (anchor) =>
      usual.some((part) => !partsOf(above(anchor, level)).includes(part)) ||
      (isInProse(anchor) && !between.some(isInProse)),
  );
}

/** Where items have no element of their own: the link that says the same after each, such as "PDF". */
function refrains(outline: Outline, { anchors, examples, level }: Guess): Spot[] {
  if (level > 0 || examples[0]?.tag !== 'a') return [];
  const sayings = groupBy(anchors, (anchor) => wordsOf(outline, anchor));
  return sayings.flatMap((same) =>
    same.length > 2 && 3 * same.length > sayings.length && !examples.some((each) => same.includes(each))
      ? same.slice(0, 1)
      : [],
  );
}
