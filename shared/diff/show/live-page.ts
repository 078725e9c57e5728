import { type NodeReader, PARSED_PAGE } from '../../blocks/node-reader.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import { compareContent } from '../compare.ts';
import { readSnapshot, readTree } from '../read/content.ts';
import type { Rules } from '../rules.ts';
import { addedTargets } from './highlight-targets.ts';

/** The part of the DOM that is read. */
interface LiveNode {
  readonly nodeType: number;
  readonly nodeValue: string | null;
  readonly childNodes: ArrayLike<LiveNode>;
  readonly localName?: string;
  readonly attributes?: ArrayLike<{ readonly name: string; readonly value: string }>;
  getAttribute?(name: string): string | null;
  querySelectorAll?(selector: string): ArrayLike<LiveNode>;
}

const TEXT_NODE = 3;

const LIVE_PAGE: NodeReader<LiveNode> = {
  tag: (node) => node.localName,
  text: (node) => (node.nodeType === TEXT_NODE ? (node.nodeValue ?? '') : undefined),
  children: (node) => node.childNodes,
  attribute: (element, name) => element.getAttribute?.(name) ?? undefined,
  attributes: (element) => element.attributes ?? [],
  select: (root, selector) => Array.from(root.querySelectorAll?.(selector) ?? []),
};

interface LiveRange {
  /** A text node of the live page. */
  readonly node: object;
  readonly start: number;
  readonly end: number;
  /** Ranges of one change share a number. */
  readonly change: number;
}

/** The text of a live document that `before` lacks. `base` is the document's `baseURI`. */
export async function newOnLivePage(
  before: Snapshot,
  liveRoot: LiveNode,
  base: string,
  rules: Rules = {},
): Promise<LiveRange[]> {
  const stored = await readSnapshot(before, rules);
  // Scripts add class names to the live page, so element states are left out on both sides.
  const older = rules.only?.length
    ? readTree(PARSED_PAGE, stored.document, stored.base, rules, { states: false })
    : stored;
  const { differences } = compareContent(older, readTree(LIVE_PAGE, liveRoot, base, rules, { states: false }));
  return differences.flatMap((difference, change) =>
    addedTargets(difference).flatMap(({ node, range }) => (range ? { node, ...range, change } : [])),
  );
}
