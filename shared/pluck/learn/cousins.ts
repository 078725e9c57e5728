import { advertClasses, type List } from './list.ts';
import { above, groupBy, lineOf, type Spot, within } from './outline.ts';
import { itemsOf } from './route.ts';

const looksOf = (anchor: Spot, level: number): string =>
  lineOf(anchor)
    .slice(0, level + 1)
    .map(({ tag, traits }) => tag + traits.join(''))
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
  const marked = lineOf(model).findIndex(({ traits }) => traits.length > 0);
  if (marked < 0 || marked > 1 || marked >= list.level) return [];
  const looks = looksOf(model, marked);
  const items = new Set(itemsOf(list));
  const { tag, traits } = above(model, list.level);
  const isLikeAnItem = (spot: Spot): boolean =>
    spot.tag === tag && !items.has(spot) && traits.every((trait) => spot.traits.includes(trait));
  return [...new Set(Array.from(items, ({ parent }) => parent))]
    .flatMap((parent) => parent?.children.filter(isLikeAnItem) ?? [])
    .flatMap((other) => within(other).find((spot) => looksOf(spot, marked) === looks) ?? [])
    .filter((spot) => advertClasses(spot, lineOf(spot).findIndex(isLikeAnItem)).length === 0);
}
