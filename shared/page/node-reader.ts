import { select } from './select.ts';
import { attributeOf, childrenOf, isElement, type PageElement, type PageNode } from './tree.ts';

/** All that reading a page needs of its tree. A parsed page and the live DOM both meet it. */
export interface NodeReader<Node extends object = object> {
  /** In lower case. Undefined for anything but an element. */
  tag(node: Node): string | undefined;
  /** Undefined for anything but a text node. */
  text(node: Node): string | undefined;
  children(node: Node): ArrayLike<Node>;
  attribute(element: Node, name: string): string | undefined;
  select(root: Node, selector: string): Node[];
}

export const PARSED_PAGE: NodeReader<PageNode> = {
  tag: (node) => (isElement(node) ? node.tagName : undefined),
  text: (node) => ('value' in node ? node.value : undefined),
  children: (node) => childrenOf('content' in node ? node.content : node),
  attribute: (element, name) => attributeOf(element as PageElement, name),
  select,
};
