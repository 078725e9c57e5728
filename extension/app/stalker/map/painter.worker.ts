// Lays out and paints off the main thread, so that the page stays smooth with a large map and without a GPU.
import { type Camera, cameraFitting } from '../../../../shared/map/draw/camera.ts';
import { drawMap } from '../../../../shared/map/draw/draw.ts';
import type { MapView } from '../../../../shared/map/draw/scene.ts';
import { layOut, type MapLayout } from '../../../../shared/map/layout/layout.ts';
import type { MapPage } from '../../../../shared/map/site-map.ts';
import { canvasPen } from './canvas-pen.ts';

export interface PaintRequest {
  /** The pages that are new or different since the last request. */
  readonly changed: readonly (readonly [index: number, page: MapPage])[];
  /** Without a camera, the whole map is shown. */
  readonly view: Omit<MapView, 'camera'> & { readonly camera?: Camera };
  readonly pixelRatio: number;
  readonly animated: boolean;
}

export interface PaintResult {
  readonly bitmap: ImageBitmap;
  readonly camera: Camera;
  /** Where the circles are in this picture. */
  readonly points: Float32Array;
  /** Circles are still moving, so another frame is needed. */
  readonly moving: boolean;
}

const ANIMATION_MS = 450;
/** If a frame takes longer, animation is off: it would stutter and slow the crawl. */
const SMOOTH_MS = 16;
/** A newly opened map has no frame time yet, so its size decides whether it is animated. */
const MAX_ANIMATED_PAGES = 1000;

const canvas = new OffscreenCanvas(1, 1);
const pages: MapPage[] = [];
let layout: MapLayout = layOut([]);
/** `at` is when it was painted, if circles were moving. */
let shown: { points: Float32Array; camera?: Camera; at?: number } = { points: layout.points };
let paintMs = 0;
let animation = { ...shown, began: 0 };

/** A new circle starts at its parent. */
function startingPoints(): Float32Array {
  const points = layout.points.slice();
  for (const { index, parent } of layout.nodes) {
    if (Number.isFinite(shown.points[index * 2]))
      points.set(shown.points.subarray(index * 2, index * 2 + 2), index * 2);
    else if (parent) points.copyWithin(index * 2, parent.index * 2, parent.index * 2 + 2);
  }
  return points;
}

self.onmessage = ({ data: { changed, view, pixelRatio, animated } }: MessageEvent<PaintRequest>): void => {
  for (const [index, page] of changed) pages[index] = page;
  if (changed.length > 0) {
    layout = layOut(pages);
    const animates = animated && paintMs < SMOOTH_MS && changed.length <= MAX_ANIMATED_PAGES;
    animation = {
      points: animates ? startingPoints() : layout.points,
      camera: shown.camera,
      began: animates ? (shown.at ?? performance.now() - 30) : -Infinity,
    };
  }
  const remaining = Math.max(0, 1 - (performance.now() - animation.began) / ANIMATION_MS) ** 3;
  const interpolate = (from: number | undefined, to: number): number => to + ((from ?? to) - to) * remaining;
  const points =
    remaining > 0 ? layout.points.map((to, index) => interpolate(animation.points[index], to)) : layout.points;
  const whole = cameraFitting(layout.clusters, view);
  const camera = view.camera ?? {
    x: interpolate(animation.camera?.x, whole.x),
    y: interpolate(animation.camera?.y, whole.y),
    // The extent of the map changes evenly, and the scale is its inverse.
    scale: 1 / interpolate(1 / (animation.camera ?? whole).scale, 1 / whole.scale),
  };
  shown = { points, camera, at: remaining > 0 ? performance.now() : undefined };
  const began = performance.now();
  drawMap(canvasPen(canvas, view, pixelRatio), { ...layout, points }, { ...view, camera });
  const bitmap = canvas.transferToImageBitmap();
  paintMs = (paintMs + performance.now() - began) / 2;
  postMessage({ bitmap, camera, points, moving: remaining > 0 } satisfies PaintResult, { transfer: [bitmap] });
};
