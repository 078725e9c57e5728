import { attributeOf } from '../../page/tree.ts';
import { above, groupBy, isLink, lineOf, type Outline, type Spot, within, wordsOf } from './outline.ts';
import type { Guess } from './tell-apart.ts';
import { sharedBy } from './traits.ts';

/** More than this are the groups of one long list. */
const FEW_LISTS = 4;
const UPWARD = /^(?:\.\.\/?|parent directory\/?)$/i;

/** What stands like the examples but is plainly something else, as a menu is, so that nobody need click it away. */
export function strangers(outline: Outline, guess: Guess): Spot[] {
  const { anchors, examples, level } = guess;
  const isMarked = lineOf(examples[0]).some(({ traits }, step) => step <= level && traits.length > 0);
  const upward = anchors.slice(0, 1).filter((spot) => UPWARD.test(wordsOf(outline, spot)));
  const found = [...upward, ...(isMarked ? [] : [...otherLists(guess), ...oddEnds(guess)])];
  return found.filter((spot) => !examples.includes(spot));
}

function partsOf(item: Spot): string[] {
  const cells = item.tag === 'tr' ? [`${item.children.length} cells`] : [];
  return [...new Set(within(item).map(({ tag, traits }) => tag + traits.join(''))), ...cells].sort();
}

/** What the links of one list have in common, whatever their words: `/news/17` is like `/sport/18`, and not `/about`. */
function shapeOf(anchor: Spot): string {
  const link = lineOf(anchor).find(isLink);
  const address = link && attributeOf(link.element, 'href')?.replace(/#.*/s, '');
  if (address === undefined) return '';
  return /^(?:\w+:|\/\/)/.test(address) ? 'elsewhere' : [address.split(/\/(?=.)/).length, /\d/.test(address)].join();
}

/** One anchor of each other list that shares no build, or no shape of address, with the examples' own. */
function otherLists({ anchors, examples, level }: Guess): Spot[] {
  const lists = groupBy(anchors, (anchor) => above(anchor, level + 1));
  const own = lists.filter((list) => examples.some((example) => list.includes(example)));
  if (lists.length === own.length || lists.length > FEW_LISTS) return [];
  const buildOf = (anchor: Spot): string => partsOf(above(anchor, level)).join();
  const [builds, shapes] = [new Set(own.flat().map(buildOf)), new Set(own.flat().map(shapeOf))];
  const isUniform = shapes.size === 1 && own.flat().length > 2;
  const isOther = (list: readonly Spot[]): boolean =>
    !list.some((anchor) => builds.has(buildOf(anchor))) ||
    (isUniform && !list.some((anchor) => shapes.has(shapeOf(anchor))));
  return lists.flatMap((list) => (list.length > 1 && isOther(list) ? list.slice(0, 1) : []));
}

/** The first or last anchor, if it leads to another kind of place and lacks a part that all between them have. */
function oddEnds({ anchors, level }: Guess): Spot[] {
  const between = anchors.slice(1, -1);
  if (between.length < 3) return [];
  const shapes = new Set(between.map(shapeOf));
  const odd = [...anchors.slice(0, 1), ...anchors.slice(-1)].filter((anchor) => !shapes.has(shapeOf(anchor)));
  const usual = odd.length > 0 ? sharedBy(between.map((anchor) => partsOf(above(anchor, level)))) : [];
  return odd.filter((anchor) => usual.some((part) => !partsOf(above(anchor, level)).includes(part)));
}
