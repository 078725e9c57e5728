import type { Box } from './arrangement.ts';

export type Edge = keyof Box;

export const WHOLE: Box = { left: 0, top: 0, right: 1, bottom: 1 };
const LEAST = 0.12;

const within = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

export function moved({ left, top, right, bottom }: Box, dx: number, dy: number): Box {
  const [x, y] = [within(dx, -left, 1 - right), within(dy, -top, 1 - bottom)];
  return { left: left + x, top: top + y, right: Math.min(1, right + x), bottom: Math.min(1, bottom + y) };
}

export function resized(box: Box, edges: readonly Edge[], dx: number, dy: number): Box {
  const pulled = {
    left: within(box.left + dx, 0, Math.max(0, box.right - LEAST)),
    right: within(box.right + dx, box.left + LEAST, 1),
    top: within(box.top + dy, 0, Math.max(0, box.bottom - LEAST)),
    bottom: within(box.bottom + dy, box.top + LEAST, 1),
  };
  return { ...box, ...Object.fromEntries(edges.map((edge) => [edge, pulled[edge]])) };
}

/** The box between two corners, inside the workspace and large enough to use. */
export function between(x1: number, y1: number, x2: number, y2: number): Box {
  const [left, top] = [within(Math.min(x1, x2), 0, 1 - LEAST), within(Math.min(y1, y2), 0, 1 - LEAST)];
  return {
    left,
    top,
    right: within(Math.max(x1, x2), left + LEAST, 1),
    bottom: within(Math.max(y1, y2), top + LEAST, 1),
  };
}

export function styleOf({ left, top, right, bottom }: Box): Record<string, string> {
  return { inset: [top, 1 - right, 1 - bottom, left].map((share) => `${share * 100}%`).join(' ') };
}
