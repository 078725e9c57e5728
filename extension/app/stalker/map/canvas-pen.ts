import { controlPoint, type Ink, LABEL_FONT, type Pen } from '../../../../shared/map/pen.ts';
import type { View } from '../../../../shared/map/scene.ts';

/** Clears the canvas to the view's size and colour. */
export function canvasPen(
  canvas: OffscreenCanvas,
  { width, height, background }: Omit<View, 'camera'>,
  pixelRatio: number,
): Pen {
  canvas.width = Math.ceil(width * pixelRatio);
  canvas.height = Math.ceil(height * pixelRatio);
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  Object.assign(context, { font: LABEL_FONT, textAlign: 'center', lineJoin: 'round', fillStyle: background });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(pixelRatio, pixelRatio);

  let current: Ink | undefined;
  function begin(ink: Ink): void {
    context.beginPath();
    if (ink === current) return;
    current = ink;
    if (ink.fill) context.fillStyle = ink.fill;
    if (!ink.stroke) return;
    context.strokeStyle = ink.stroke;
    context.lineWidth = ink.width ?? 1;
    context.setLineDash(ink.dashed ? [2, 2] : []);
  }

  // Shape by shape: software drawing has fast ways for one line or circle, and none for a path of thousands.
  return {
    line(ink, x1, y1, x2, y2, bend): void {
      begin(ink);
      context.moveTo(x1, y1);
      if (bend) context.quadraticCurveTo(...controlPoint(x1, y1, x2, y2, bend), x2, y2);
      else context.lineTo(x2, y2);
      context.stroke();
    },
    circle(ink, x, y, radius): void {
      begin(ink);
      context.arc(x, y, radius, 0, 2 * Math.PI);
      if (ink.fill) context.fill();
      if (ink.stroke) context.stroke();
    },
    label(ink, x, y, text): void {
      begin(ink);
      context.strokeText(text, x, y);
      context.fillText(text, x, y);
    },
  };
}
