import { INLINE } from '../values.ts';
import { above, HEADING, hasOwnWords, isLink, type Outline, type Spot, WORDY, within, wordsOf } from './outline.ts';

const MOST_LINKS_IN_ITEM = 12;

/** A heading whose like in another item of the list has no link, so that only the heading stands for them all. */
function isLinkedOnlyHere(heading: Spot): boolean {
  const looksOf = (spot: Spot): string => [spot.traits, spot.parent?.traits].join();
  const isInOtherItem = (other: Spot): boolean =>
    other.parent !== heading.parent && above(other, 2) === above(heading, 2) && looksOf(other) === looksOf(heading);
  return (
    HEADING.test(heading.tag) &&
    heading.kin.some((other) => other.children.length === 0 && hasOwnWords(other) && isInOtherItem(other))
  );
}

/** What a click means: the whole link or heading for a click on one of its words, and the headline for a margin. */
export function meantBy(outline: Outline, offset: number): Spot | undefined {
  const spot = outline.spots.get(offset);
  if (!spot || spot.tag === 'img') return spot;
  const words = wordsOf(outline, spot);
  const heading = isLink(spot) && spot.parent && wordsOf(outline, spot.parent) === words ? spot.parent : spot;
  if (isLinkedOnlyHere(heading)) return heading;
  for (let inner = spot; INLINE.test(inner.tag) && !isLink(inner) && inner.parent; inner = inner.parent) {
    const outer = inner.parent;
    const isWhole = isLink(outer) || HEADING.test(outer.tag);
    if (isWhole && (hasOwnWords(outer) || (spot.traits.length === 0 && wordsOf(outline, outer) === words)))
      return outer;
  }
  const inside = within(spot).slice(1);
  // A permalink's ¶ or an icon is never what was meant.
  const links = inside.filter((each) => isLink(each) && WORDY.test(wordsOf(outline, each)));
  const [link] = links;
  if (link && links.length === 1 && wordsOf(outline, link) === words && !isLink(spot)) {
    return meantBy(outline, link.element.start);
  }
  const isPhrase = links.length === 0 && inside.every(({ tag }) => INLINE.test(tag));
  if (hasOwnWords(spot) || (words && isPhrase)) return spot;
  if (links.length > MOST_LINKS_IN_ITEM) return undefined;
  const headline =
    inside.find(({ tag }) => HEADING.test(tag)) ??
    link ??
    inside.find(hasOwnWords) ??
    inside.find(({ tag }) => tag === 'img');
  return headline && meantBy(outline, headline.element.start);
}
