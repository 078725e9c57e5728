import type { NodeSpan } from '../../blocks/block.ts';
import type { PageElement } from '../../html/tree.ts';

/** The element that a span stands for, or that holds its text. Undefined on a live page, whose nodes are the DOM's. */
export function elementOf({ node, from }: NodeSpan): PageElement | undefined {
  const element = from === undefined ? node : (node as { parentNode?: object }).parentNode;
  return element && 'attrs' in element ? (element as PageElement) : undefined;
}
