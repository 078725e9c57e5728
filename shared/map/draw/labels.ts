import { displayName } from '../../stash/stash.ts';
import { shorten } from '../../text/format.ts';
import type { Disc } from '../layout/free-space.ts';
import type { MapNode } from '../layout/tree.ts';
import type { MapPage } from '../site-map.ts';
import type { ShapeStyle } from './pen.ts';
import type { Scene } from './scene.ts';

const LINE_PX = 14;
const SIDES = [
  [0, 1],
  [0, -1],
  [-1, 0],
  [1, 0],
] as const;
/** From this scale on, single pages have labels. */
export const READING_SCALE = 56;
const PIXELS_PER_LABEL = 14_000;

/** A title without the site's name that trails it, or else the last part of the address. */
function labelOf({ url, title, state }: MapPage): string {
  const [own] = title.split(/\s[|—–·-]\s/, 1);
  const address = displayName({ url });
  return own || (state === 'unread' ? address.replace(/^www\./, '') : address.slice(address.lastIndexOf('/') + 1));
}

/** An estimate, since an SVG file cannot measure. */
function widthOf(text: string): number {
  const amount = (letters: RegExp): number => text.match(letters)?.length ?? 0;
  return text.length * 5.7 + amount(/[A-Z]/g) * 1.8 + amount(/[\u2e80-\ud7af]/g) * 5.5;
}

/** First the chosen pages, then the clusters by size, and single pages when there is room between them. */
export function drawLabels(scene: Scene, chosen: readonly MapNode[]): void {
  const { scale } = scene.camera;
  const isSparse = scene.nodes.length < 80;
  const isClose = scale >= (isSparse ? READING_SCALE / 2 : READING_SCALE);
  const style = (fill: string): ShapeStyle => ({ fill, stroke: `${scene.background}e6`, width: 3.5 });
  const [bright, soft] = [style('rgba(255,255,255,0.94)'), style('rgba(255,255,255,0.7)')];
  const discOf = (node: MapNode): Disc => ({ x: scene.x(node), y: scene.y(node), radius: scene.radius(node) + 4 });
  const taken: { x: number; y: number; half: number }[] = [];

  /** Writes just outside `rim`, on the first side that is free of other labels and of `avoided`. */
  function write(style: ShapeStyle, node: MapNode, letters: number, rim: number, avoided: readonly Disc[] = []): void {
    if (!scene.isVisible(node, 0)) return;
    const text = shorten(labelOf(node.page), letters);
    const half = widthOf(text) / 2;
    const isFree = ({ x, y }: { x: number; y: number }): boolean =>
      y > LINE_PX / 2 &&
      y < scene.height - LINE_PX / 2 &&
      !taken.some((other) => Math.abs(other.y - y) < LINE_PX && Math.abs(other.x - x) < other.half + half + 6) &&
      !avoided.some((disc) => Math.hypot(Math.max(0, Math.abs(disc.x - x) - half), disc.y - y) < disc.radius + 2);
    // Among small circles, a label to the side would seem to be the neighbour's.
    const place = SIDES.slice(0, rim > 18 ? 4 : avoided.length > 0 ? 2 : 1)
      .map(([right, down]) => ({
        x: Math.min(Math.max(scene.x(node) + right * (rim + half + 6), half), scene.width - half),
        y: scene.y(node) + down * (rim + 9),
      }))
      .find(isFree);
    if (!place) return;
    taken.push({ ...place, half });
    scene.pen.label(style, place.x, place.y + 4, text);
  }

  for (const node of chosen) write(bright, node, 40, scene.radius(node) + 7);
  const clusters = scene.clusters.filter(({ hub, radius }) => scene.isVisible(hub, radius * scale));
  // Clusters with more read pages get their labels first.
  const largest = clusters.toSorted((a, b) => b.pages - a.pages).slice(0, 400);
  const discs = largest.map(({ hub, radius }) => ({
    x: scene.x(hub),
    y: scene.y(hub),
    radius: (radius - 0.6) * scale,
  }));
  const allowed = taken.length + (scene.width * scene.height) / PIXELS_PER_LABEL;
  for (const [rank, { hub, leaves }] of largest.entries()) {
    const rim = discs[rank]?.radius ?? 0;
    if (isClose || rim > 150) write(bright, hub, 40, scene.radius(hub));
    // A cluster of a few leaves has no visible rim, so its label goes beside the hub.
    else if (isSparse && leaves.length <= 5) write(bright, hub, 32, scene.radius(hub), leaves.map(discOf));
    else if (rank === 0 || (rank < 8 && rim < 12)) write(bright, hub, 40, rim);
    else if (taken.length < allowed && rim > 7) write(rank < 8 ? bright : soft, hub, rank < 8 ? 44 : 32, rim, discs);
  }
  if (!isClose) return;
  const letters = Math.round(scale / (isSparse ? 2.4 : 3.6));
  for (const { leaves } of clusters) for (const leaf of leaves) write(soft, leaf, letters, scene.radius(leaf));
}
