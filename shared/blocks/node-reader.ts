import { matcher, select } from '../html/select.ts';
import { attributeOf, type PageElement, type PageNode, type PageText } from '../html/tree.ts';

/** The operations that reading blocks needs. A parsed page and the live DOM both implement them. */
export interface NodeReader<Node extends object = object> {
  /** In lower case. Undefined for anything but an element. */
  tag(node: Node): string | undefined;
  /** Undefined for anything but a text node. */
  text(node: Node): string | undefined;
  children(node: Node): ArrayLike<Node>;
  parent(node: Node): Node | undefined;
  attribute(element: Node, name: string): string | undefined;
  attributes(element: Node): ArrayLike<{ readonly name: string; readonly value: string }>;
  select(root: Node, selector: string): Node[];
  matcher(selector: string): (element: object) => boolean;
}

export const PARSED_PAGE: NodeReader<PageNode> = {
  tag: (node) => (node as PageElement).tagName,
  text: (node) => (node as PageText).value,
  children: (node) => ((node as { content?: PageElement }).content ?? (node as PageElement)).childNodes,
  parent: (node) => (node as PageElement).parentNode ?? undefined,
  attributes: (element) => (element as PageElement).attrs,
  attribute: (element, name) => attributeOf(element as PageElement, name),
  select,
  matcher: matcher as NodeReader['matcher'],
};

/** Whether the element's children are a tree of their own, with their own ids and styles. */
export function holdsOwnTree(tag: string): boolean {
  return tag === 'template' || tag === 'iframe';
}

/** Visits the elements of one tree below `root`, in document order. */
export function eachElement(reader: NodeReader, root: object, visit: (element: object, tag: string) => void): void {
  const children = reader.children(root);
  for (let index = 0; index < children.length; index++) {
    const child = children[index] as object;
    const tag = reader.tag(child);
    if (tag === undefined) continue;
    visit(child, tag);
    if (!holdsOwnTree(tag)) eachElement(reader, child, visit);
  }
}

/** Without styles and scripts, which CSS-in-JS libraries write between the parts of a widget. */
export function elementsIn(reader: NodeReader, parent: object): object[] {
  return Array.from(reader.children(parent)).filter(
    (child) => !/^(?:style|script|link|)$/.test(reader.tag(child) ?? ''),
  );
}

/** Like the DOM's textContent. */
export function textIn(reader: NodeReader, node: object): string {
  if (reader.tag(node) === undefined) return reader.text(node) ?? '';
  return Array.from(reader.children(node), (child) => textIn(reader, child)).join('');
}
