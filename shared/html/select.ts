import { compile, type Options, selectAll } from 'css-select';
import { LIMITS } from '../limits.ts';
import { messageOf, Trouble } from '../trouble.ts';
import { attributeOf, childrenOf, isElement, type PageElement, type PageNode, textOf } from './tree.ts';

const parentOf = (node: PageNode): PageNode | null => ('parentNode' in node ? node.parentNode : null);

/** css-select calls `isTag` at every step, so the time limit is checked there. */
function adapter(selector: string): Options<PageNode, PageElement>['adapter'] {
  const deadline = performance.now() + LIMITS.selectorMs;
  let steps = 0;
  return {
    isTag(node): node is PageElement {
      if (++steps % 4096 !== 0 || performance.now() < deadline) return isElement(node);
      throw new Trouble('bad-selector', `The selector "${selector}" takes too long on this page. Make it simpler.`);
    },
    getAttributeValue: attributeOf,
    hasAttrib: (element, name) => attributeOf(element, name) !== undefined,
    getChildren: childrenOf,
    getName: (element) => element.tagName.toLowerCase(),
    getParent: parentOf,
    getSiblings: (node) => childrenOf(parentOf(node) ?? node),
    getText: textOf,
    // css-select calls this only on the list of roots, and we always pass a single root.
    removeSubsets: (nodes) => nodes,
  };
}

/** Like the DOM's querySelectorAll. */
export function select(root: PageNode, selector: string): PageElement[] {
  try {
    return selectAll<PageNode, PageElement>(selector, root, { adapter: adapter(selector) });
  } catch (cause) {
    if (cause instanceof Trouble) throw cause;
    throw new Trouble('bad-selector', `"${selector}" is not a valid CSS selector: ${messageOf(cause)}`, { cause });
  }
}

/** Like the DOM's matches, for testing many elements. */
export function matcher(selector: string): (element: PageNode) => boolean {
  return compile<PageNode, PageElement>(selector, { adapter: adapter(selector) });
}
