// A cluster is a page (its hub) with the childless pages that it led to (its leaves). Each cluster is placed in the
// first free space outward from its parent.
import type { MapPage } from '../site-map.ts';
import { type Disc, FreeSpace } from './free-space.ts';
import { countRead, FULL_TURN, isLeaf, isUnread, leafRadius, placeLeaves } from './leaves.ts';
import { discoveryTree, type MapNode } from './tree.ts';

interface Cluster extends Disc {
  readonly hub: MapNode;
  readonly leaves: readonly MapNode[];
  /** The area of its whole subtree. */
  readonly area: number;
  /** How many pages of its subtree were read. */
  readonly pages: number;
}

export interface MapLayout {
  /** Breadth first. */
  readonly nodes: readonly MapNode[];
  readonly clusters: readonly Cluster[];
  /** x and y for each page index. NaN for redirects. */
  readonly points: Float32Array;
}

type Subtree = Omit<Cluster, 'x' | 'y'> & { readonly branches: Subtree[] };

interface BranchDirection {
  readonly subtree: Subtree;
  readonly angle: number;
  readonly spirals?: boolean;
}

type Placement = BranchDirection & { readonly from: Disc; readonly distance: number };

/** A cluster is turned by whichever of these angles keeps the map most compact. Very large maps skip this, for speed. */
const ANGLE_OFFSETS = [0, 0.15, -0.15, 0.35, -0.35, 0.6, -0.6];
const MAX_NODES_FOR_OFFSETS = 30_000;
const GAP = 0.9;
/** Windows are wider than they are high. */
const ASPECT_RATIO = 1.9;

export function layOut(pages: readonly MapPage[]): MapLayout {
  const nodes = discoveryTree(pages);
  const points = new Float32Array(pages.length * 2).fill(Number.NaN);
  const clusters: Cluster[] = [];
  const space = new FreeSpace();
  const root = subtreesOf(nodes);
  if (!root) return { nodes, clusters, points };
  const firstAngle = -FULL_TURN / (root.branches.length === 1 ? 2 : 4);
  const pending: Placement[] = [{ subtree: root, from: { x: 0, y: 0, radius: 0 }, angle: firstAngle, distance: 0 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { subtree, from, angle, distance } = next;
    const offsets = nodes.length < MAX_NODES_FOR_OFFSETS && from.radius > 0 && !next.spirals ? ANGLE_OFFSETS : [0];
    const { x, y } = offsets
      .map((offset) => {
        const disc = space.firstAlong(from, angle + offset, distance, clearance(subtree));
        const length = Math.hypot((disc.x - from.x) / ASPECT_RATIO, disc.y - from.y);
        return { ...disc, cost: length * (1 + Math.abs(offset) * 0.3) };
      })
      .reduce((best, other) => (other.cost < best.cost ? other : best));
    const cluster = { ...subtree, x, y };
    space.take(cluster);
    clusters.push(cluster);
    points.set([x, y], subtree.hub.index * 2);
    placeLeaves(subtree.leaves, angle, ({ index }, dx, dy) => points.set([x + dx, y + dy], index * 2));
    // The smallest go first and stay near, which leaves the open space to those that need it.
    let filled = 0;
    const branches = directions(subtree, cluster, angle)
      .sort((a, b) => a.subtree.area - b.subtree.area)
      .map((branch) => {
        const { radius, area } = branch.subtree;
        const reach = Math.sqrt(subtree.radius ** 2 + filled * 1.3) + clearance(branch.subtree);
        filled += radius ** 2;
        // A large subtree is set apart from its siblings, so that it shows as a group.
        const apart = area < subtree.area * 0.6 ? 1.9 * Math.sqrt(area - radius ** 2) : 0;
        return { ...branch, from: cluster, distance: Math.max(reach, apart) };
      });
    for (const branch of branches.reverse()) pending.push(branch);
  }
  return { nodes, clusters, points };
}

/** Sizes each cluster and its subtree, and returns the root. */
function subtreesOf(nodes: readonly MapNode[]): Subtree | undefined {
  const subtrees = new Map<MapNode | undefined, Subtree>();
  for (const hub of nodes.toReversed()) {
    if (isLeaf(hub)) continue;
    const leaves = hub.children.filter(isLeaf).sort((a, b) => Number(isUnread(a)) - Number(isUnread(b)));
    const branches = hub.children.flatMap((child) => subtrees.get(child) ?? []);
    const radius = GAP + leafRadius(leaves);
    const area = branches.reduce((sum, branch) => sum + branch.area, radius ** 2);
    const pages = branches.reduce((sum, branch) => sum + branch.pages, 1 + countRead(leaves));
    subtrees.set(hub, { hub, leaves, branches, radius, area, pages });
  }
  return subtrees.get(nodes[0]);
}

/** Its own radius, and some more for the branches around it. */
function clearance({ radius, branches }: Subtree): number {
  return Math.sqrt(branches.reduce((sum, branch) => sum + Math.min(branch.radius, radius * 3) ** 2 * 0.6, radius ** 2));
}

/** Branches fan out in the order of their links, each with a share of the fan that suits its size. */
function directions({ hub, branches, radius }: Subtree, at: Disc, outward: number): BranchDirection[] {
  const shareOf = ({ area }: Subtree): number => area ** 0.6;
  const total = branches.reduce((sum, subtree) => sum + shareOf(subtree), 0);
  const isRoot = hub.depth === 0;
  const fan = isRoot ? FULL_TURN : Math.min(FULL_TURN * 0.7, branches.length * 0.8);
  let swept = 0;
  return branches.map((subtree) => {
    const angle = outward + (isRoot ? 0 : -fan / 2) + (fan * (swept + shareOf(subtree) / 2)) / total;
    swept += shareOf(subtree);
    if (isRoot) return { subtree, angle: Math.atan2(Math.sin(angle), Math.cos(angle) * ASPECT_RATIO) };
    if (hub.depth < 3 || shareOf(subtree) < total * 0.6) return { subtree, angle };
    // A long chain, such as the pages of an archive, spirals around the map rather than running off it.
    const inward = Math.min(0.5, (0.3 * (radius + subtree.radius)) / Math.hypot(at.x, at.y));
    return { subtree, angle: Math.atan2(at.y, at.x) + FULL_TURN / 4 + inward, spirals: true };
  });
}
