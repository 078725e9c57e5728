import { escapeHtml } from '../../text/escape.ts';
import type { Size } from './camera.ts';

export interface ShapeStyle {
  readonly stroke?: string;
  readonly fill?: string;
  readonly width?: number;
  readonly dashed?: boolean;
}

export const LABEL_FONT = '11px Inter, system-ui, sans-serif';

/** What a map is drawn with, so that the screen and the SVG file show the same. */
export interface Pen {
  /** `bend` bows it sideways, as a share of its length. */
  line(style: ShapeStyle, x1: number, y1: number, x2: number, y2: number, bend?: number): void;
  circle(style: ShapeStyle, x: number, y: number, radius: number): void;
  /** Centred. The stroke is a halo behind the letters. */
  label(style: ShapeStyle, x: number, y: number, text: string): void;
}

export function controlPoint(x1: number, y1: number, x2: number, y2: number, bend: number): [x: number, y: number] {
  return [(x1 + x2) / 2 + (y2 - y1) * bend, (y1 + y2) / 2 - (x2 - x1) * bend];
}

export function asSvg({ width, height }: Size, background: string, draw: (pen: Pen) => void): string {
  const classes = new Map<ShapeStyle, string>();
  const shapes: string[] = [];
  const short = (value: number): number => Math.round(value * 10) / 10;
  function add(style: ShapeStyle, tag: string, rest: string): void {
    if (!classes.has(style)) classes.set(style, `i${classes.size}`);
    shapes.push(`<${tag} class="${classes.get(style)}" ${rest}`);
  }
  draw({
    line(style, x1, y1, x2, y2, bend): void {
      const way = bend ? `Q${controlPoint(x1, y1, x2, y2, bend).map(short)} ` : 'L';
      add(style, 'path', `d="M${short(x1)},${short(y1)}${way}${short(x2)},${short(y2)}"/>`);
    },
    circle: (style, x, y, radius) => add(style, 'circle', `cx="${short(x)}" cy="${short(y)}" r="${short(radius)}"/>`),
    label(style, x, y, text): void {
      const legalInXml = text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ');
      add(style, 'text', `x="${short(x)}" y="${short(y)}">${escapeHtml(legalInXml)}</text>`);
    },
  });
  const rules = [...classes].map(([{ stroke = 'none', fill = 'none', width = 1, dashed }, name]) => {
    return `.${name}{stroke:${stroke};fill:${fill};stroke-width:${width}${dashed ? ';stroke-dasharray:2 2' : ''}}`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
<style>text{font:${LABEL_FONT};text-anchor:middle;paint-order:stroke;stroke-linejoin:round}${rules.join('')}</style>
<rect width="${width}" height="${height}" fill="${escapeHtml(background)}"/>
${shapes.join('\n')}
</svg>
`;
}
