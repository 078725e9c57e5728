import { attributeOf } from '../../../html/tree.ts';
import { isLink, pathToRoot, subtreeOf, type TagNode } from './page-index.ts';

/** The set of tags and features in an item. Those in `featureless` count by their tag alone. */
export function structureOf(item: TagNode, featureless: readonly TagNode[] = []): string[] {
  const cells = item.tag === 'tr' ? [`${item.children.length} cells`] : [];
  const parts = subtreeOf(item).map((node) => node.tag + (featureless.includes(node) ? '' : node.features.join('')));
  return [...new Set(parts), ...cells].sort();
}

/** The form of a link's address: `/news/17` has the same shape as `/sport/18`, but not as `/about`. */
export function linkShapeOf(keyNode: TagNode): string {
  const link = pathToRoot(keyNode).find(isLink);
  const address = link && attributeOf(link.element, 'href')?.replace(/#.*/s, '');
  if (address === undefined) return '';
  return /^(?:\w+:|\/\/)/.test(address) ? 'elsewhere' : [address.split(/\/(?=.)/).length, /\d/.test(address)].join();
}
