import { INLINE } from '../values.ts';
import {
  ancestorAt,
  HEADING,
  hasOwnText,
  type IndexedElement,
  isLink,
  LETTER_OR_DIGIT,
  type PageIndex,
  subtreeOf,
  textOf,
} from './page/page-index.ts';

const MOST_LINKS_IN_ITEM = 12;

/** A heading whose like in another item of the list has no link, so that only the heading stands for them all. */
function isLinkedOnlyHere(heading: IndexedElement): boolean {
  const looksOf = (spot: IndexedElement): string => [spot.traits, spot.parent?.traits].join();
  const isInOtherItem = (other: IndexedElement): boolean =>
    other.parent !== heading.parent &&
    ancestorAt(other, 2) === ancestorAt(heading, 2) &&
    looksOf(other) === looksOf(heading);
  return (
    HEADING.test(heading.tag) &&
    heading.kin.some((other) => other.children.length === 0 && hasOwnText(other) && isInOtherItem(other))
  );
}

/** What a click means: the whole link or heading for a click on one of its words, and the headline for a margin. */
export function clickTarget(outline: PageIndex, offset: number): IndexedElement | undefined {
  const spot = outline.spots.get(offset);
  if (!spot || spot.tag === 'img') return spot;
  const words = textOf(outline, spot);
  const heading = isLink(spot) && spot.parent && textOf(outline, spot.parent) === words ? spot.parent : spot;
  if (isLinkedOnlyHere(heading)) return heading;
  for (let inner = spot; INLINE.test(inner.tag) && !isLink(inner) && inner.parent; inner = inner.parent) {
    const outer = inner.parent;
    const isWhole = isLink(outer) || HEADING.test(outer.tag);
    if (isWhole && (hasOwnText(outer) || (spot.traits.length === 0 && textOf(outline, outer) === words))) return outer;
  }
  const inside = subtreeOf(spot).slice(1);
  // A permalink's ¶ or an icon is never what was meant.
  const links = inside.filter((each) => isLink(each) && LETTER_OR_DIGIT.test(textOf(outline, each)));
  const [link] = links;
  if (link && links.length === 1 && textOf(outline, link) === words && !isLink(spot)) {
    return clickTarget(outline, link.element.start);
  }
  const isPhrase = links.length === 0 && inside.every(({ tag }) => INLINE.test(tag));
  if (hasOwnText(spot) || (words && isPhrase)) return spot;
  if (links.length > MOST_LINKS_IN_ITEM) return undefined;
  const headline =
    inside.find(({ tag }) => HEADING.test(tag)) ??
    link ??
    inside.find(hasOwnText) ??
    inside.find(({ tag }) => tag === 'img');
  return headline && clickTarget(outline, headline.element.start);
}
