import { attributeOf } from '../../html/tree.ts';
import { isLink, lineOf, type Spot, within } from './outline.ts';

/** The kinds of element in an item, in any order and number. Those of `unmarked` count by their tag alone. */
export function partsOf(item: Spot, unmarked: readonly Spot[] = []): string[] {
  const cells = item.tag === 'tr' ? [`${item.children.length} cells`] : [];
  const parts = within(item).map((spot) => spot.tag + (unmarked.includes(spot) ? '' : spot.traits.join('')));
  return [...new Set(parts), ...cells].sort();
}

/** What the links of one list have in common, whatever their words: `/news/17` is like `/sport/18`, and not `/about`. */
export function shapeOf(anchor: Spot): string {
  const link = lineOf(anchor).find(isLink);
  const address = link && attributeOf(link.element, 'href')?.replace(/#.*/s, '');
  if (address === undefined) return '';
  return /^(?:\w+:|\/\/)/.test(address) ? 'elsewhere' : [address.split(/\/(?=.)/).length, /\d/.test(address)].join();
}
