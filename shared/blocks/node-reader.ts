import { select } from '../html/select.ts';
import { attributeOf, type PageElement, type PageNode, type PageText } from '../html/tree.ts';

/** The operations that reading blocks needs. A parsed page and the live DOM both implement them. */
export interface NodeReader<Node extends object = object> {
  /** In lower case. Undefined for anything but an element. */
  tag(node: Node): string | undefined;
  /** Undefined for anything but a text node. */
  text(node: Node): string | undefined;
  children(node: Node): ArrayLike<Node>;
  attribute(element: Node, name: string): string | undefined;
  attributes(element: Node): ArrayLike<{ readonly name: string; readonly value: string }>;
  select(root: Node, selector: string): Node[];
}

export const PARSED_PAGE: NodeReader<PageNode> = {
  tag: (node) => (node as PageElement).tagName,
  text: (node) => (node as PageText).value,
  children: (node) => ((node as { content?: PageElement }).content ?? (node as PageElement)).childNodes,
  attributes: (element) => (element as PageElement).attrs,
  attribute: (element, name) => attributeOf(element as PageElement, name),
  select,
};
