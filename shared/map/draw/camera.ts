import type { Disc } from '../layout/free-space.ts';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** The point of the map in the middle of the window, and the pixels to one unit of the map. */
export interface Camera {
  readonly x: number;
  readonly y: number;
  readonly scale: number;
}

const MARGIN_PX = 22;

export function cameraFitting(discs: readonly Disc[], { width, height }: Size): Camera {
  let [left, top, right, bottom] = [0, 0, 0, 0];
  for (const { x, y, radius } of discs) {
    [left, right] = [Math.min(left, x - radius), Math.max(right, x + radius)];
    [top, bottom] = [Math.min(top, y - radius), Math.max(bottom, y + radius)];
  }
  const room = (pixels: number): number => Math.max(1, pixels - 2 * MARGIN_PX);
  const scale = Math.min(64, room(width) / (right - left), room(height) / (bottom - top));
  return { x: (left + right) / 2, y: (top + bottom) / 2, scale };
}

export function toScreen(camera: Camera, { width, height }: Size, x: number, y: number): [x: number, y: number] {
  return [(x - camera.x) * camera.scale + width / 2, (y - camera.y) * camera.scale + height / 2];
}

export function panned(camera: Camera, dx: number, dy: number): Camera {
  return { ...camera, x: camera.x - dx / camera.scale, y: camera.y - dy / camera.scale };
}

/** What lies `dx` and `dy` pixels from the middle stays where it is. */
export function zoomed(camera: Camera, factor: number, dx = 0, dy = 0): Camera {
  const scale = Math.min(200, Math.max(0.05, camera.scale * factor));
  return panned({ ...panned(camera, -dx, -dy), scale }, dx, dy);
}

/** An unread address's radius, as a share of an ordinary circle's. */
export const UNREAD_SHARE = 0.45;

/** The radius in pixels of an ordinary circle. */
export function circleRadius({ scale }: Camera): number {
  return Math.min(10, Math.max(0.6, scale * 0.29));
}
