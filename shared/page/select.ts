import { type Options, selectAll } from 'css-select';
import { messageOf, Trouble } from '../trouble.ts';
import { attributeOf, childrenOf, isElement, type PageElement, type PageNode, textOf } from './tree.ts';

const parentOf = (node: PageNode): PageNode | null => ('parentNode' in node ? node.parentNode : null);

const adapter: Options<PageNode, PageElement>['adapter'] = {
  isTag: isElement,
  getAttributeValue: attributeOf,
  hasAttrib: (element, name) => attributeOf(element, name) !== undefined,
  getChildren: childrenOf,
  getName: (element) => element.tagName.toLowerCase(),
  getParent: parentOf,
  getSiblings: (node) => childrenOf(parentOf(node) ?? node),
  getText: textOf,
  // Only asked of a list of roots, and there is always one.
  removeSubsets: (nodes) => nodes,
};

/** Like the DOM's querySelectorAll. */
export function select(root: PageNode, selector: string): PageElement[] {
  try {
    return selectAll<PageNode, PageElement>(selector, root, { adapter });
  } catch (cause) {
    throw new Trouble('bad-selector', `"${selector}" is not a valid CSS selector: ${messageOf(cause)}`, { cause });
  }
}
