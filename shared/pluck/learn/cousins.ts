import { groupBy } from '../../group-by.ts';
import type { List } from './list.ts';
import { above, HEADING, lineOf, type Spot, within } from './outline.ts';
import { itemsOf } from './route.ts';
import { giveaways } from './strangers.ts';
import { isLayout } from './traits.ts';

const looksOf = (anchor: Spot, level: number): string =>
  lineOf(anchor)
    .slice(0, level + 1)
    // A lead story often has a larger heading.
    .map(({ tag, traits }) => (traits.length > 0 ? tag.replace(HEADING, 'h') : tag) + traits.join(''))
    .join();

/**
 * Further examples that the user need not click: marked items of the same list that are wrapped differently, and, once
 * they have shown one make of item at two depths, that make at every depth. They come grouped as kin.
 */
export function cousinsOf(lists: readonly List[]): Spot[][] {
  const known = new Set(lists.map(({ anchors }) => anchors[0]?.kin));
  const found = lists.flatMap((list) => {
    const [model] = list.anchors;
    if (!model) return [];
    const twin = lists.find(
      (other) =>
        other !== list && other.anchors[0] && looksOf(other.anchors[0], list.level) === looksOf(model, list.level),
    );
    return twin ? atAnyDepth(model, twin.anchors[0] as Spot, list.level) : wrappedOtherwise(list, model);
  });
  return groupBy([...new Set(found)], ({ kin }) => kin).filter(([spot]) => !known.has(spot?.kin));
}

function atAnyDepth(model: Spot, twin: Spot, level: number): Spot[] {
  const around = lineOf(above(model, level + 1)).find((spot) => lineOf(twin).includes(spot));
  const looks = looksOf(model, level);
  return around ? within(around).filter((spot) => spot.tag === model.tag && looksOf(spot, level) === looks) : [];
}

function wrappedOtherwise(list: List, model: Spot): Spot[] {
  const marked = lineOf(model).findIndex(({ traits }) => traits.some((trait) => !isLayout(trait)));
  if (marked < 0 || marked > list.level) return [];
  const items = new Set(itemsOf(list));
  const item = above(model, list.level);
  const isMarkedAlike = (spot: Spot): boolean => looksOf(spot, 0) === looksOf(above(model, marked), 0);
  const isLikeAnItem = ({ tag, traits }: Spot): boolean =>
    marked === list.level || (tag === item.tag && item.traits.every((trait) => traits.includes(trait)));
  return [...new Set(Array.from(items, ({ parent }) => parent))]
    .flatMap((parent) => parent?.children.filter((other) => !items.has(other) && isLikeAnItem(other)) ?? [])
    .flatMap((other) => {
      // A box with several is another list.
      const [holder, ...more] = within(other).filter(isMarkedAlike);
      const anchor = holder && within(holder).find((spot) => looksOf(spot, 0) === looksOf(model, 0));
      const isOwn = anchor && more.length === 0 && giveaways(anchor, lineOf(anchor).indexOf(other)).length === 0;
      return isOwn ? anchor : [];
    });
}
