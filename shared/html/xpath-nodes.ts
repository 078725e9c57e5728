import type { IDomFacade } from 'fontoxpath';
import { childrenOf, isElement, type PageNode } from './tree.ts';

export const NODE_TYPES = { element: 1, attribute: 2, text: 3, comment: 8, document: 9 } as const;

/** A node of the parsed tree, or an attribute, with the properties of the DOM that XPath reads. */
export interface XPathNode {
  readonly nodeType: number;
  /** For an attribute, its element. */
  readonly source: PageNode;
  readonly parent: XPathNode | null;
  readonly index: number;
  readonly nodeName: string;
  readonly name: string;
  readonly localName: string;
  readonly prefix: string | null;
  readonly namespaceURI: string | null;
  readonly value: string;
  children?: XPathNode[];
  attributes?: XPathNode[];
}

/** Names match as the document writes them: `//entry` needs no prefix for Atom, and `//media:title` no declaration. */
export function namespaceOf(prefix: string | null): string | null {
  if (prefix === 'xml') return 'http://www.w3.org/XML/1998/namespace';
  return prefix ? `prefix:${prefix}` : null;
}

function newNode(
  nodeType: number,
  name: string,
  value: string,
  source: PageNode,
  parent: XPathNode | null,
  index: number,
): XPathNode {
  const colon = name.indexOf(':');
  const prefix = colon > 0 ? name.slice(0, colon) : null;
  // biome-ignore format: one line of plain fields
  return { nodeType, source, parent, index, nodeName: name, name, localName: name.slice(colon + 1), prefix, namespaceURI: namespaceOf(prefix), value, children: undefined, attributes: undefined };
}

function wrap(source: PageNode, parent: XPathNode | null, index: number): XPathNode {
  if (isElement(source)) return newNode(NODE_TYPES.element, source.tagName, '', source, parent, index);
  if ('value' in source) return newNode(NODE_TYPES.text, '', source.value, source, parent, index);
  if ('data' in source) return newNode(NODE_TYPES.comment, '', source.data, source, parent, index);
  return newNode(NODE_TYPES.document, '', '', source, parent, index);
}

function children(node: XPathNode): XPathNode[] {
  if (node.nodeType === NODE_TYPES.attribute) return [];
  node.children ??= childrenOf(node.source)
    .filter(({ nodeName }) => nodeName !== '#documentType')
    .map((child, index) => wrap(child, node, index));
  return node.children;
}

function attributes(node: XPathNode): XPathNode[] {
  if (node.nodeType !== NODE_TYPES.element || !isElement(node.source)) return [];
  node.attributes ??= node.source.attrs.map((attribute, index) => {
    const name = 'writtenName' in attribute ? String(attribute.writtenName) : attribute.name;
    return newNode(NODE_TYPES.attribute, name, attribute.value, node.source, node, index);
  });
  return node.attributes;
}

const wrapped = new WeakMap<PageNode, XPathNode>();

export function xpathNodeOf(source: PageNode): XPathNode {
  if (!wrapped.has(source)) {
    const parent = 'parentNode' in source ? source.parentNode : null;
    for (const node of parent ? children(xpathNodeOf(parent)) : [wrap(source, null, 0)]) wrapped.set(node.source, node);
  }
  return wrapped.get(source) as XPathNode;
}

/** How fontoxpath moves through the tree. `step` is called at every move. */
export function facade(step: () => void): IDomFacade {
  const counted =
    <Result>(move: (node: XPathNode, name: string) => Result) =>
    (node: object, name?: string | null): Result => {
      step();
      return move(node as XPathNode, name ?? '');
    };
  const sibling = ({ nodeType, parent, index }: XPathNode, distance: number): XPathNode | null =>
    (nodeType !== NODE_TYPES.attribute && parent?.children?.[index + distance]) || null;
  return {
    getAllAttributes: counted(attributes),
    getAttribute: counted((node, name) => attributes(node).find((each) => each.name === name)?.value ?? null),
    getChildNodes: counted(children),
    getData: counted(({ value }) => value),
    getFirstChild: counted((node) => children(node)[0] ?? null),
    getLastChild: counted((node) => children(node).at(-1) ?? null),
    getNextSibling: counted((node) => sibling(node, 1)),
    getPreviousSibling: counted((node) => sibling(node, -1)),
    getParentNode: counted(({ parent }) => parent),
  };
}
