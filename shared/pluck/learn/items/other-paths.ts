import { groupBy } from '../../../group-by.ts';
import { isLayout } from '../page/features.ts';
import { ancestorAt, ancestorsOrSelf, HEADING, type IndexedElement, subtreeOf } from '../page/page-index.ts';
import { itemElementsOf } from './field-path.ts';
import type { ItemList } from './find-list.ts';
import { nonItemExclusions } from './outliers.ts';

const looksOf = (anchor: IndexedElement, level: number): string =>
  ancestorsOrSelf(anchor)
    .slice(0, level + 1)
    // A lead story often has a larger heading.
    .map(({ tag, traits }) => (traits.length > 0 ? tag.replace(HEADING, 'h') : tag) + traits.join(''))
    .join();

/**
 * Further examples that the user need not click: marked items of the same list that are wrapped differently, and, once
 * they have shown one make of item at two depths, that make at every depth. They come grouped as kin.
 */
export function findAtOtherPaths(lists: readonly ItemList[]): IndexedElement[][] {
  const known = new Set(lists.map(({ anchors }) => anchors[0]?.kin));
  const found = lists.flatMap((list) => {
    const [model] = list.anchors;
    if (!model) return [];
    const twin = lists.find(
      (other) =>
        other !== list && other.anchors[0] && looksOf(other.anchors[0], list.level) === looksOf(model, list.level),
    );
    return twin ? atAnyDepth(model, twin.anchors[0] as IndexedElement, list.level) : wrappedOtherwise(list, model);
  });
  return groupBy([...new Set(found)], ({ kin }) => kin).filter(([spot]) => !known.has(spot?.kin));
}

function atAnyDepth(model: IndexedElement, twin: IndexedElement, level: number): IndexedElement[] {
  const around = ancestorsOrSelf(ancestorAt(model, level + 1)).find((spot) => ancestorsOrSelf(twin).includes(spot));
  const looks = looksOf(model, level);
  return around ? subtreeOf(around).filter((spot) => spot.tag === model.tag && looksOf(spot, level) === looks) : [];
}

function wrappedOtherwise(list: ItemList, model: IndexedElement): IndexedElement[] {
  const marked = ancestorsOrSelf(model).findIndex(({ traits }) => traits.some((trait) => !isLayout(trait)));
  if (marked < 0 || marked > list.level) return [];
  const items = new Set(itemElementsOf(list));
  const item = ancestorAt(model, list.level);
  const isMarkedAlike = (spot: IndexedElement): boolean => looksOf(spot, 0) === looksOf(ancestorAt(model, marked), 0);
  const isLikeAnItem = ({ tag, traits }: IndexedElement): boolean =>
    marked === list.level || (tag === item.tag && item.traits.every((trait) => traits.includes(trait)));
  return [...new Set(Array.from(items, ({ parent }) => parent))]
    .flatMap((parent) => parent?.children.filter((other) => !items.has(other) && isLikeAnItem(other)) ?? [])
    .flatMap((other) => {
      // A box with several is another list.
      const [holder, ...more] = subtreeOf(other).filter(isMarkedAlike);
      const anchor = holder && subtreeOf(holder).find((spot) => looksOf(spot, 0) === looksOf(model, 0));
      const isOwn =
        anchor && more.length === 0 && nonItemExclusions(anchor, ancestorsOrSelf(anchor).indexOf(other)).length === 0;
      return isOwn ? anchor : [];
    });
}
