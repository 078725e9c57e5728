import type { MapLayout } from '../layout/layout.ts';
import { isLeaf, isUnread } from '../layout/leaves.ts';
import type { MapNode } from '../layout/tree.ts';
import { type Camera, circleRadius, type Size, UNREAD_SHARE } from './camera.ts';
import type { Pen, ShapeStyle } from './pen.ts';

/** How a map is being looked at. Pages are given by index. */
export interface MapView extends Size {
  readonly camera: Camera;
  readonly background: string;
  readonly allLinks?: boolean;
  readonly selected?: number;
  readonly previous?: number;
  readonly matches?: readonly number[];
}

/** A layout under a view, in pixels. */
export interface Scene extends MapLayout, MapView {
  readonly pen: Pen;
  x(node: MapNode): number;
  y(node: MapNode): number;
  radius(node: MapNode): number;
  isVisible(node: MapNode, margin?: number): boolean;
  link(style: ShapeStyle, from: MapNode, to: MapNode, bend?: number): void;
}

export function sceneOf(pen: Pen, layout: MapLayout, view: MapView): Scene {
  const { camera, width, height } = view;
  const ordinary = circleRadius(camera);
  const x = ({ index }: MapNode): number => ((layout.points[index * 2] ?? 0) - camera.x) * camera.scale + width / 2;
  const y = ({ index }: MapNode): number =>
    ((layout.points[index * 2 + 1] ?? 0) - camera.y) * camera.scale + height / 2;
  return {
    ...layout,
    ...view,
    pen,
    x,
    y,
    radius: (node) => ordinary * (isUnread(node) ? UNREAD_SHARE : isLeaf(node) ? 1 : node.depth > 0 ? 1.5 : 2.1),
    isVisible: (node, margin = 20) =>
      Math.abs(x(node) - width / 2) < width / 2 + margin && Math.abs(y(node) - height / 2) < height / 2 + margin,
    link(style, from, to, bend): void {
      const [x1, y1, x2, y2] = [x(from), y(from), x(to), y(to)];
      const beside =
        Math.max(x1, x2) < 0 || Math.min(x1, x2) > width || Math.max(y1, y2) < 0 || Math.min(y1, y2) > height;
      if (!beside) pen.line(style, x1, y1, x2, y2, bend);
    },
  };
}
