import { destination, type MapPage } from './site-map.ts';

/** A page in the tree of discovery. */
export interface Spot {
  readonly place: number;
  readonly page: MapPage;
  /** A page that leads to it in the fewest steps from the start. */
  parent?: Spot;
  depth: number;
  readonly children: Spot[];
  /** What it links to, past any redirects. */
  targets: Spot[];
  inbound: number;
}

/**
 * The pages breadth first, which does not depend on the order in which a server answered. A redirect is no document,
 * so it is left out. A page that no link leads to counts among the start's children, without having a parent.
 */
export function discover(pages: readonly MapPage[]): Spot[] {
  const spots = pages.map((page, place): Spot => ({ place, page, depth: -1, children: [], targets: [], inbound: 0 }));
  const ends = spots.map(({ place }) => spots[destination(pages, place)] as Spot);
  const order: Spot[] = [];
  for (const start of ends) {
    if (start.depth >= 0) continue;
    start.depth = Math.min(1, order.length);
    const first = order.push(start) - 1;
    for (let next = first; next < order.length; next++) {
      const spot = order[next] as Spot;
      spot.targets = spot.page.links.map((link) => ends[link] as Spot);
      for (const target of spot.targets) {
        target.inbound++;
        if (target.depth < 0) {
          target.depth = spot.depth + 1;
          target.parent = spot;
          order.push(target);
        } else if (first === 0 && target.depth > spot.depth && isCloserKin(spot, target)) target.parent = spot;
      }
    }
  }
  for (const spot of order.slice(1)) (spot.parent ?? order[0])?.children.push(spot);
  return order;
}

/** So that a section hangs from its chapter, and not from an index of everything. */
function isCloserKin({ page }: Spot, child: Spot): boolean {
  const rival = child.parent?.page ?? page;
  const lead = sharedLetters(page.url, child.page.url) - sharedLetters(rival.url, child.page.url);
  return lead > 2 || (lead >= -2 && page.links.length * 2 < rival.links.length);
}

function sharedLetters(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length;
}
