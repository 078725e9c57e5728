import type { TextRange } from './splice.ts';

/** A `<meta http-equiv="refresh">` or a `Refresh` header. The range is that of `target` in the value. */
export interface PageRefresh extends TextRange {
  readonly seconds: number;
  /** Empty when the page reloads itself. */
  readonly target: string;
}

const REFRESH = /^\s*([\d.]+)(?:[\s;,]+|$)(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))/dis;

export function parseRefresh(value = ''): PageRefresh | undefined {
  const match = REFRESH.exec(value);
  const [start = 0, end = 0] = match?.indices?.slice(2).find(Boolean) ?? [];
  return match ? { seconds: Number(match[1]), target: value.slice(start, end), start, end } : undefined;
}
