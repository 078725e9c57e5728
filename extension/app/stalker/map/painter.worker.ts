// Lays out and paints away from the page, which therefore stays smooth however large the map and without a GPU.
import { type Camera, fitting } from '../../../../shared/map/camera.ts';
import { drawMap } from '../../../../shared/map/draw.ts';
import { type Layout, layOut } from '../../../../shared/map/layout.ts';
import type { View } from '../../../../shared/map/scene.ts';
import type { MapPage } from '../../../../shared/map/site-map.ts';
import { canvasPen } from './canvas-pen.ts';

export interface PaintOrder {
  /** The pages that are new or different since the last order. */
  readonly changed: readonly (readonly [place: number, page: MapPage])[];
  /** Without a camera, the whole map is shown. */
  readonly view: Omit<View, 'camera'> & { readonly camera?: Camera };
  readonly pixelRatio: number;
  readonly animated: boolean;
}

export interface Painting {
  readonly bitmap: ImageBitmap;
  readonly camera: Camera;
  /** Where the circles are in this picture. */
  readonly points: Float32Array;
  /** Circles are still on their way, so another picture is wanted. */
  readonly moving: boolean;
}

const GLIDE_MS = 450;
/** When a picture takes longer, motion does not look like motion, and only takes the processor from the crawl. */
const SMOOTH_MS = 16;
/** Before its first picture, a large map that is opened can be known only by its size. */
const MOST_AT_ONCE = 1000;

const canvas = new OffscreenCanvas(1, 1);
const pages: MapPage[] = [];
let layout: Layout = layOut([]);
/** `at` is when it was painted, if circles were on their way. */
let shown: { points: Float32Array; camera?: Camera; at?: number } = { points: layout.points };
let paintMs = 0;
let glide = { ...shown, began: 0 };

/** A new circle sets out from the one that led to it. */
function startingPoints(): Float32Array {
  const points = layout.points.slice();
  for (const { place, parent } of layout.spots) {
    if (Number.isFinite(shown.points[place * 2]))
      points.set(shown.points.subarray(place * 2, place * 2 + 2), place * 2);
    else if (parent) points.copyWithin(place * 2, parent.place * 2, parent.place * 2 + 2);
  }
  return points;
}

self.onmessage = ({ data: { changed, view, pixelRatio, animated } }: MessageEvent<PaintOrder>): void => {
  for (const [place, page] of changed) pages[place] = page;
  if (changed.length > 0) {
    layout = layOut(pages);
    const glides = animated && paintMs < SMOOTH_MS && changed.length <= MOST_AT_ONCE;
    glide = {
      points: glides ? startingPoints() : layout.points,
      camera: shown.camera,
      began: glides ? (shown.at ?? performance.now() - 30) : -Infinity,
    };
  }
  const remaining = Math.max(0, 1 - (performance.now() - glide.began) / GLIDE_MS) ** 3;
  const onTheWay = (from: number | undefined, to: number): number => to + ((from ?? to) - to) * remaining;
  const points = remaining > 0 ? layout.points.map((to, index) => onTheWay(glide.points[index], to)) : layout.points;
  const whole = fitting(layout.flowers, view);
  const camera = view.camera ?? {
    x: onTheWay(glide.camera?.x, whole.x),
    y: onTheWay(glide.camera?.y, whole.y),
    // The extent of the map changes evenly, and the scale is its inverse.
    scale: 1 / onTheWay(1 / (glide.camera ?? whole).scale, 1 / whole.scale),
  };
  shown = { points, camera, at: remaining > 0 ? performance.now() : undefined };
  const began = performance.now();
  drawMap(canvasPen(canvas, view, pixelRatio), { ...layout, points }, { ...view, camera });
  const bitmap = canvas.transferToImageBitmap();
  paintMs = (paintMs + performance.now() - began) / 2;
  postMessage({ bitmap, camera, points, moving: remaining > 0 } satisfies Painting, { transfer: [bitmap] });
};
