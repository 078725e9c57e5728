import { type Camera, circleRadius, type Size, UNREAD_SHARE } from './camera.ts';
import type { Spot } from './discovery.ts';
import type { Layout } from './layout.ts';
import type { Ink, Pen } from './pen.ts';
import { isPetal, isUnread } from './petals.ts';

/** How a map is being looked at. Pages are named by their places. */
export interface View extends Size {
  readonly camera: Camera;
  readonly background: string;
  readonly allLinks?: boolean;
  readonly selected?: number;
  readonly previous?: number;
  readonly matches?: readonly number[];
}

/** A layout under a view, in pixels. */
export interface Scene extends Layout, View {
  readonly pen: Pen;
  x(spot: Spot): number;
  y(spot: Spot): number;
  radius(spot: Spot): number;
  inSight(spot: Spot, margin?: number): boolean;
  link(ink: Ink, from: Spot, to: Spot, bend?: number): void;
}

export function sceneOf(pen: Pen, layout: Layout, view: View): Scene {
  const { camera, width, height } = view;
  const ordinary = circleRadius(camera);
  const x = ({ place }: Spot): number => ((layout.points[place * 2] ?? 0) - camera.x) * camera.scale + width / 2;
  const y = ({ place }: Spot): number => ((layout.points[place * 2 + 1] ?? 0) - camera.y) * camera.scale + height / 2;
  return {
    ...layout,
    ...view,
    pen,
    x,
    y,
    radius: (spot) => ordinary * (isUnread(spot) ? UNREAD_SHARE : isPetal(spot) ? 1 : spot.depth > 0 ? 1.5 : 2.1),
    inSight: (spot, margin = 20) =>
      Math.abs(x(spot) - width / 2) < width / 2 + margin && Math.abs(y(spot) - height / 2) < height / 2 + margin,
    link(ink, from, to, bend): void {
      const [x1, y1, x2, y2] = [x(from), y(from), x(to), y(to)];
      const beside =
        Math.max(x1, x2) < 0 || Math.min(x1, x2) > width || Math.max(y1, y2) < 0 || Math.min(y1, y2) > height;
      if (!beside) pen.line(ink, x1, y1, x2, y2, bend);
    },
  };
}
