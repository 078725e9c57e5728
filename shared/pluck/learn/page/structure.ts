import { attributeOf } from '../../../html/tree.ts';
import { ancestorsOrSelf, type IndexedElement, isLink, subtreeOf } from './page-index.ts';

/** The kinds of element in an item, in any order and number. Those of `unmarked` count by their tag alone. */
export function structureOf(item: IndexedElement, unmarked: readonly IndexedElement[] = []): string[] {
  const cells = item.tag === 'tr' ? [`${item.children.length} cells`] : [];
  const parts = subtreeOf(item).map((spot) => spot.tag + (unmarked.includes(spot) ? '' : spot.traits.join('')));
  return [...new Set(parts), ...cells].sort();
}

/** What the links of one list have in common, whatever their words: `/news/17` is like `/sport/18`, and not `/about`. */
export function linkShapeOf(anchor: IndexedElement): string {
  const link = ancestorsOrSelf(anchor).find(isLink);
  const address = link && attributeOf(link.element, 'href')?.replace(/#.*/s, '');
  if (address === undefined) return '';
  return /^(?:\w+:|\/\/)/.test(address) ? 'elsewhere' : [address.split(/\/(?=.)/).length, /\d/.test(address)].join();
}
