import { compile, type Options, selectAll } from 'css-select';
import { messageOf, Trouble } from '../trouble.ts';
import { stepCounter } from './selector-kind.ts';
import { attributeOf, childrenOf, isElement, type PageElement, type PageNode, textOf } from './tree.ts';

/** What an XPath gives besides nodes: an attribute, or a value that it computed. */
export interface SelectedText {
  readonly text: string;
  readonly attribute?: { readonly name: string; readonly owner: PageElement };
}

export type Selected = PageNode | SelectedText;

export const isComputed = (match: Selected): match is SelectedText => 'text' in match && !match.attribute;

const parentOf = (node: PageNode): PageNode | null => ('parentNode' in node ? node.parentNode : null);

/** css-select calls `isTag` at every step, so the time limit is checked there. */
function adapter(selector: string): Options<PageNode, PageElement>['adapter'] {
  const step = stepCounter(selector);
  return {
    isTag(node): node is PageElement {
      step();
      return isElement(node);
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
