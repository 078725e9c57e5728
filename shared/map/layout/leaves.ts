// Positions within one cluster, whose hub is at 0, 0. Read pages are about 1 apart.
import type { MapNode } from './tree.ts';

export const FULL_TURN = 2 * Math.PI;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** More leaves than this fill a disc rather than a ring. */
const MAX_IN_RING = 14;
const MAX_SATELLITES = 6;
const SATELLITE_DISTANCE = 0.45;

export const isUnread = ({ page }: MapNode): boolean => page.state === 'unread';

/** A page that led to a few unread addresses at most needs no cluster of its own. They are its satellites. */
export function isLeaf({ children, depth }: MapNode): boolean {
  return (
    depth > 0 &&
    children.length <= MAX_SATELLITES &&
    children.every((child) => isUnread(child) && child.children.length === 0)
  );
}

/** Unread addresses are packed closer, around the read ones: some sites link to many more than they have pages. */
function distanceOf(index: number, read: number, all: number): number {
  if (all <= MAX_IN_RING) return Math.max(1.4, (all * 1.1) / FULL_TURN);
  if (index < read) return read <= MAX_IN_RING ? distanceOf(index, read, read) : 0.62 * Math.sqrt(index + 5);
  const inner = read > 0 ? distanceOf(read - 1, read, read) + 0.75 : 1;
  return Math.sqrt(inner ** 2 + 0.085 * (index - read));
}

/** `leaves` has the read ones first. */
export function leafRadius(leaves: readonly MapNode[]): number {
  return leaves.length > 0 ? distanceOf(leaves.length - 1, countRead(leaves), leaves.length) : 0;
}

export const countRead = (leaves: readonly MapNode[]): number => leaves.findLastIndex((leaf) => !isUnread(leaf)) + 1;

/** When there are few leaves, they face `outward`, away from the parent cluster. */
export function placeLeaves(
  leaves: readonly MapNode[],
  outward: number,
  put: (node: MapNode, x: number, y: number) => void,
): void {
  const read = countRead(leaves);
  const inRing = leaves.length <= MAX_IN_RING ? leaves.length : read <= MAX_IN_RING ? read : 0;
  leaves.forEach((leaf, index) => {
    const distance = distanceOf(index, read, leaves.length);
    const angle =
      index < inRing ? outward + ((index + 0.5 - inRing / 2) * FULL_TURN) / Math.max(inRing, 6) : index * GOLDEN_ANGLE;
    const [x, y] = [distance * Math.cos(angle), distance * Math.sin(angle)];
    put(leaf, x, y);
    leaf.children.forEach((satellite, place, { length }) => {
      const turn = angle + (place + 0.5 - length / 2) * 0.75;
      put(satellite, x + SATELLITE_DISTANCE * Math.cos(turn), y + SATELLITE_DISTANCE * Math.sin(turn));
    });
  });
}
