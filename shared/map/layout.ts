// A page with the childless pages that it led to is a flower. Flowers grow outward from the one that led to them, each
// to the first free space in its direction.
import { discover, type Spot } from './discovery.ts';
import { type Disc, FreeSpace } from './free-space.ts';
import { isPetal, isUnread, placePetals, reachOf, TURN } from './petals.ts';
import type { MapPage } from './site-map.ts';

interface Flower extends Disc {
  readonly heart: Spot;
  readonly petals: readonly Spot[];
  /** The room that it needs together with all that grows from it. */
  readonly area: number;
  /** How many pages were read there. */
  readonly pages: number;
}

export interface Layout {
  /** Breadth first. */
  readonly spots: readonly Spot[];
  readonly flowers: readonly Flower[];
  /** x and y for each place of the map. NaN for redirects. */
  readonly points: Float32Array;
}

type Bud = Omit<Flower, 'x' | 'y'> & { readonly shoots: Bud[] };

interface Heading {
  readonly bud: Bud;
  readonly angle: number;
  readonly winds?: boolean;
}

/** A flower turns aside by one of these angles where that keeps the map compact. Very large maps spare the time. */
const SWERVES = [0, 0.15, -0.15, 0.35, -0.35, 0.6, -0.6];
const MOST_SWERVING = 30_000;
const GAP = 0.9;
/** Windows are wider than they are high. */
const WIDENESS = 1.9;

export function layOut(pages: readonly MapPage[]): Layout {
  const spots = discover(pages);
  const points = new Float32Array(pages.length * 2).fill(Number.NaN);
  const flowers: Flower[] = [];
  const space = new FreeSpace();
  const root = budsOf(spots);
  const pending: (Heading & { from: Disc; distance: number })[] = root
    ? [{ bud: root, from: { x: 0, y: 0, radius: 0 }, angle: -TURN / (root.shoots.length === 1 ? 2 : 4), distance: 0 }]
    : [];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { bud, from, angle, distance } = next;
    const swerves = spots.length < MOST_SWERVING && from.radius > 0 && !next.winds ? SWERVES : [0];
    const { x, y } = swerves
      .map((swerve) => {
        const disc = space.firstAlong(from, angle + swerve, distance, elbowRoom(bud));
        const length = Math.hypot((disc.x - from.x) / WIDENESS, disc.y - from.y);
        return { ...disc, cost: length * (1 + Math.abs(swerve) * 0.3) };
      })
      .reduce((best, other) => (other.cost < best.cost ? other : best));
    const flower = { ...bud, x, y };
    space.take(flower);
    flowers.push(flower);
    points.set([x, y], bud.heart.place * 2);
    placePetals(bud.petals, angle, ({ place }, dx, dy) => points.set([x + dx, y + dy], place * 2));
    // The smallest go first and stay near, which leaves the open space to those that need it.
    let filled = 0;
    const shoots = directions(bud, flower, angle)
      .sort((a, b) => a.bud.area - b.bud.area)
      .map((shoot) => {
        const reach = Math.sqrt(bud.radius ** 2 + filled * 1.3) + elbowRoom(shoot.bud);
        filled += shoot.bud.radius ** 2;
        // A large family among others stands off, so that it shows as one.
        const apart = shoot.bud.area < bud.area * 0.6 ? 1.9 * Math.sqrt(shoot.bud.area - shoot.bud.radius ** 2) : 0;
        return { ...shoot, from: flower, distance: Math.max(reach, apart) };
      });
    for (const shoot of shoots.reverse()) pending.push(shoot);
  }
  return { spots, flowers, points };
}

/** The root's bud, with all others as its shoots and theirs. */
function budsOf(spots: readonly Spot[]): Bud | undefined {
  const buds = new Map<Spot | undefined, Bud>();
  for (const heart of spots.toReversed()) {
    if (isPetal(heart)) continue;
    const petals = heart.children.filter(isPetal).sort((a, b) => Number(isUnread(a)) - Number(isUnread(b)));
    const shoots = heart.children.flatMap((child) => buds.get(child) ?? []);
    const radius = GAP + reachOf(petals);
    const area = shoots.reduce((sum, shoot) => sum + shoot.area, radius ** 2);
    const pages = shoots.reduce(
      (sum, shoot) => sum + shoot.pages,
      1 + petals.filter((petal) => !isUnread(petal)).length,
    );
    buds.set(heart, { heart, petals, shoots, radius, area, pages });
  }
  return buds.get(spots[0]);
}

/** Its own radius, and some more if shoots are to stand around it. */
function elbowRoom({ radius, shoots }: Bud): number {
  return Math.sqrt(shoots.reduce((sum, shoot) => sum + Math.min(shoot.radius, radius * 3) ** 2 * 0.6, radius ** 2));
}

/** Shoots fan out in the order of their links, each with a share of the fan that suits its size. */
function directions({ heart, shoots, radius }: Bud, at: Disc, outward: number): Heading[] {
  const shareOf = ({ area }: Bud): number => area ** 0.6;
  const total = shoots.reduce((sum, bud) => sum + shareOf(bud), 0);
  const isRoot = heart.depth === 0;
  const fan = isRoot ? TURN : Math.min(TURN * 0.7, shoots.length * 0.8);
  let swept = 0;
  return shoots.map((bud) => {
    const angle = outward + (isRoot ? 0 : -fan / 2) + (fan * (swept + shareOf(bud) / 2)) / total;
    swept += shareOf(bud);
    if (isRoot) return { bud, angle: Math.atan2(Math.sin(angle), Math.cos(angle) * WIDENESS) };
    if (heart.depth < 3 || shareOf(bud) < total * 0.6) return { bud, angle };
    // A long chain, such as the pages of an archive, winds around the map rather than running off it.
    const inward = Math.min(0.5, (0.3 * (radius + bud.radius)) / Math.hypot(at.x, at.y));
    return { bud, angle: Math.atan2(at.y, at.x) + TURN / 4 + inward, winds: true };
  });
}
