import { controlPoint, LABEL_FONT, type Pen, type ShapeStyle } from '../../../../shared/map/draw/pen.ts';
import type { MapView } from '../../../../shared/map/draw/scene.ts';

/** Clears the canvas to the view's size and colour. */
export function canvasPen(
  canvas: OffscreenCanvas,
  { width, height, background }: Omit<MapView, 'camera'>,
  pixelRatio: number,
): Pen {
  canvas.width = Math.ceil(width * pixelRatio);
  canvas.height = Math.ceil(height * pixelRatio);
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  Object.assign(context, { font: LABEL_FONT, textAlign: 'center', lineJoin: 'round', fillStyle: background });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(pixelRatio, pixelRatio);

  let current: ShapeStyle | undefined;
  function begin(style: ShapeStyle): void {
    context.beginPath();
    if (style === current) return;
    current = style;
    if (style.fill) context.fillStyle = style.fill;
    if (!style.stroke) return;
    context.strokeStyle = style.stroke;
    context.lineWidth = style.width ?? 1;
    context.setLineDash(style.dashed ? [2, 2] : []);
  }

  // One path for each shape, because software rendering is much slower for a single path of thousands.
  return {
    line(style, x1, y1, x2, y2, bend): void {
      begin(style);
      context.moveTo(x1, y1);
      if (bend) context.quadraticCurveTo(...controlPoint(x1, y1, x2, y2, bend), x2, y2);
      else context.lineTo(x2, y2);
      context.stroke();
    },
    circle(style, x, y, radius): void {
      begin(style);
      context.arc(x, y, radius, 0, 2 * Math.PI);
      if (style.fill) context.fill();
      if (style.stroke) context.stroke();
    },
    label(style, x, y, text): void {
      begin(style);
      context.strokeText(text, x, y);
      context.fillText(text, x, y);
    },
  };
}
