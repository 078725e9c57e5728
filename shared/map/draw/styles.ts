import type { Disc } from '../layout/free-space.ts';
import type { ShapeStyle } from './pen.ts';

interface ClusterStyles {
  readonly glow: ShapeStyle;
  readonly branch: ShapeStyle;
  /** The line to a large subtree. */
  readonly mainBranch: ShapeStyle;
  readonly spoke: ShapeStyle;
  readonly unreadSpoke: ShapeStyle;
  readonly unread: ShapeStyle;
  readonly unreadDot: ShapeStyle;
  /** From no inbound links to the most. */
  readonly circles: readonly ShapeStyle[];
}

/** The background unless the user chooses another. */
export const DEFAULT_BACKGROUND = '#0a1020';

const HUES = 36;
const BRIGHTNESSES = 8;

/** From gold through green and blue to violet. Red is kept for broken links. */
const palettes = Array.from({ length: HUES }, (_, step): ClusterStyles => {
  const hue = Math.round(45 + (235 * step) / (HUES - 1));
  const color = (lightness: number, alpha: number): string => `hsla(${hue},95%,${lightness}%,${alpha.toFixed(2)})`;
  return {
    glow: { fill: color(60, 0.055) },
    branch: { stroke: color(72, 0.42), width: 0.8 },
    mainBranch: { stroke: color(82, 0.75), width: 1.2 },
    spoke: { stroke: color(70, 0.4), width: 0.6 },
    unreadSpoke: { stroke: color(72, 0.13), width: 0.6 },
    unread: { stroke: color(86, 0.85), width: 0.9, dashed: true },
    unreadDot: { fill: color(80, 0.5) },
    circles: Array.from({ length: BRIGHTNESSES }, (_, level) => {
      const share = level / (BRIGHTNESSES - 1);
      const lightness = Math.round(68 + 30 * share);
      return {
        stroke: color(lightness, 0.9 + 0.1 * share),
        fill: color(lightness, 0.05 + 0.95 * share ** 1.6),
        width: 1,
      };
    }),
  };
});

/** Colour runs across the map from corner to corner, so that distant parts differ. */
export function stylesAt({ x, y }: Disc, extent: number): ClusterStyles {
  const share = 0.56 + (0.62 * (x * 0.8 + y * 0.6)) / extent;
  return palettes[Math.round(Math.min(1, Math.max(0, share)) * (HUES - 1))] as ClusterStyles;
}

/** Logarithmic, because a few pages are linked from everywhere. */
export function brightness(inbound: number, most: number): number {
  const share = Math.log(Math.max(1, inbound)) / Math.log(Math.max(8, most));
  return Math.round((BRIGHTNESSES - 1) * share ** 0.8);
}

export const STYLES = {
  broken: { stroke: '#ff6b6b', fill: 'rgba(255,70,70,0.35)', width: 1.4 },
  brokenHalo: { fill: 'rgba(255,70,70,0.16)' },
  cross: { stroke: '#ffe3e3', width: 1.2 },
  halo: { fill: 'rgba(255,255,255,0.07)' },
  related: { stroke: '#fff', fill: 'rgba(255,255,255,0.5)', width: 1 },
  match: { stroke: '#ffe066', fill: 'rgba(255,224,102,0.45)', width: 1.4 },
  selected: { fill: '#fff' },
  ring: { stroke: '#fff', width: 1.4 },
} as const satisfies Record<string, ShapeStyle>;
