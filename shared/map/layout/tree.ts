import { destination, isDrawn, type MapPage } from '../site-map.ts';

/** A page in the tree of shortest paths from the start. */
export interface MapNode {
  readonly index: number;
  readonly page: MapPage;
  /** A page that leads to it in the fewest steps from the start. */
  parent?: MapNode;
  depth: number;
  readonly children: MapNode[];
  /** What it links to, past any redirects. */
  targets: MapNode[];
  inbound: number;
}

/**
 * The pages breadth first, which does not depend on the order in which a server answered. A redirect is no document,
 * so it is left out. A page that no link leads to counts among the start's children, without having a parent.
 */
export function discoveryTree(pages: readonly MapPage[]): MapNode[] {
  const nodes = pages.map(
    (page, index): MapNode => ({ index, page, depth: -1, children: [], targets: [], inbound: 0 }),
  );
  const ends = nodes.map(({ index }) => nodes[destination(pages, index)] as MapNode);
  const order: MapNode[] = [];
  for (const start of ends) {
    if (start.depth >= 0 || isHidden(start)) continue;
    start.depth = Math.min(1, order.length);
    const first = order.push(start) - 1;
    for (let next = first; next < order.length; next++) {
      const node = order[next] as MapNode;
      node.targets = node.page.links.map((link) => ends[link] as MapNode).filter((target) => !isHidden(target));
      for (const target of node.targets) {
        target.inbound++;
        if (target.depth < 0) {
          target.depth = node.depth + 1;
          target.parent = node;
          order.push(target);
        } else if (first === 0 && target.depth > node.depth && isBetterParent(node, target)) target.parent = node;
      }
    }
  }
  for (const node of order.slice(1)) (node.parent ?? order[0])?.children.push(node);
  return order;
}

/** A redirect is left at the end of a chain only in a loop, which is then drawn. */
const isHidden = ({ page }: MapNode): boolean => page.state !== 'moved' && !isDrawn(page);

/** Prefers a similar address or fewer links, so that a section's parent is its chapter and not the site's index. */
function isBetterParent({ page }: MapNode, child: MapNode): boolean {
  const current = child.parent?.page ?? page;
  const advantage = sharedLetters(page.url, child.page.url) - sharedLetters(current.url, child.page.url);
  return advantage > 2 || (advantage >= -2 && page.links.length * 2 < current.links.length);
}

function sharedLetters(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length;
}
