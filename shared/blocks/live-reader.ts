import type { NodeReader } from './node-reader.ts';

/** The part of the DOM that is read. */
export interface LiveNode {
  readonly nodeType: number;
  readonly nodeValue: string | null;
  readonly childNodes: ArrayLike<LiveNode>;
  readonly localName?: string;
  readonly attributes?: ArrayLike<{ readonly name: string; readonly value: string }>;
  getAttribute?(name: string): string | null;
  querySelectorAll?(selector: string): ArrayLike<LiveNode>;
}

const TEXT_NODE = 3;

export const LIVE_PAGE: NodeReader<LiveNode> = {
  tag: (node) => node.localName,
  text: (node) => (node.nodeType === TEXT_NODE ? (node.nodeValue ?? '') : undefined),
  children: (node) => node.childNodes,
  attribute: (element, name) => element.getAttribute?.(name) ?? undefined,
  attributes: (element) => element.attributes ?? [],
  select: (root, selector) => Array.from(root.querySelectorAll?.(selector) ?? []),
};
