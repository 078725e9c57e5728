// Where circles stand within one flower, whose heart is at 0, 0. Read pages stand about 1 apart.
import type { Spot } from './discovery.ts';

export const TURN = 2 * Math.PI;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** More petals than this fill a disc rather than a ring. */
const RING_MOST = 14;
const MOST_MOONS = 6;
const MOON_DISTANCE = 0.45;

export const isUnread = ({ page }: Spot): boolean => page.state === 'unread';

/** A page that led to a few unread addresses at most needs no flower of its own. They circle it as moons. */
export function isPetal({ children, depth }: Spot): boolean {
  return (
    depth > 0 &&
    children.length <= MOST_MOONS &&
    children.every((child) => isUnread(child) && child.children.length === 0)
  );
}

/** Unread addresses are packed closer, around the read ones: some sites link to many more than they have pages. */
function distanceOf(index: number, read: number, all: number): number {
  if (all <= RING_MOST) return Math.max(1.4, (all * 1.1) / TURN);
  if (index < read) return read <= RING_MOST ? distanceOf(index, read, read) : 0.62 * Math.sqrt(index + 5);
  const inner = read > 0 ? distanceOf(read - 1, read, read) + 0.75 : 1;
  return Math.sqrt(inner ** 2 + 0.085 * (index - read));
}

/** `petals` has the read ones first. */
export function reachOf(petals: readonly Spot[]): number {
  return petals.length > 0 ? distanceOf(petals.length - 1, countRead(petals), petals.length) : 0;
}

const countRead = (petals: readonly Spot[]): number => petals.findLastIndex((petal) => !isUnread(petal)) + 1;

/** A few petals open towards `outward`, away from the stem. */
export function placePetals(
  petals: readonly Spot[],
  outward: number,
  put: (spot: Spot, x: number, y: number) => void,
): void {
  const read = countRead(petals);
  const inRing = petals.length <= RING_MOST ? petals.length : read <= RING_MOST ? read : 0;
  petals.forEach((petal, index) => {
    const distance = distanceOf(index, read, petals.length);
    const angle =
      index < inRing ? outward + ((index + 0.5 - inRing / 2) * TURN) / Math.max(inRing, 6) : index * GOLDEN_ANGLE;
    const [x, y] = [distance * Math.cos(angle), distance * Math.sin(angle)];
    put(petal, x, y);
    petal.children.forEach((moon, place, { length }) => {
      const turn = angle + (place + 0.5 - length / 2) * 0.75;
      put(moon, x + MOON_DISTANCE * Math.cos(turn), y + MOON_DISTANCE * Math.sin(turn));
    });
  });
}
