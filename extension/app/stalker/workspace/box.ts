import type { WindowBox } from './windows.ts';

export type WindowEdge = keyof WindowBox;

export const WHOLE: WindowBox = { left: 0, top: 0, right: 1, bottom: 1 };
const MIN_SIZE = 0.12;

const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

export function moved({ left, top, right, bottom }: WindowBox, dx: number, dy: number): WindowBox {
  const [x, y] = [clamp(dx, -left, 1 - right), clamp(dy, -top, 1 - bottom)];
  return { left: left + x, top: top + y, right: Math.min(1, right + x), bottom: Math.min(1, bottom + y) };
}

export function resized(box: WindowBox, edges: readonly WindowEdge[], dx: number, dy: number): WindowBox {
  const pulled = {
    left: clamp(box.left + dx, 0, Math.max(0, box.right - MIN_SIZE)),
    right: clamp(box.right + dx, box.left + MIN_SIZE, 1),
    top: clamp(box.top + dy, 0, Math.max(0, box.bottom - MIN_SIZE)),
    bottom: clamp(box.bottom + dy, box.top + MIN_SIZE, 1),
  };
  return { ...box, ...Object.fromEntries(edges.map((edge) => [edge, pulled[edge]])) };
}

/** The box between two corners, inside the workspace and large enough to use. */
export function boxFromCorners(x1: number, y1: number, x2: number, y2: number): WindowBox {
  const [left, top] = [clamp(Math.min(x1, x2), 0, 1 - MIN_SIZE), clamp(Math.min(y1, y2), 0, 1 - MIN_SIZE)];
  return {
    left,
    top,
    right: clamp(Math.max(x1, x2), left + MIN_SIZE, 1),
    bottom: clamp(Math.max(y1, y2), top + MIN_SIZE, 1),
  };
}

export function styleOf({ left, top, right, bottom }: WindowBox): Record<string, string> {
  return { inset: [top, 1 - right, 1 - bottom, left].map((share) => `${share * 100}%`).join(' ') };
}
