import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Size } from '../../../../shared/map/draw/camera.ts';
import type { MapPage } from '../../../../shared/map/site-map.ts';
import { showError } from '../../../ui/toast.tsx';
import type { PaintRequest, PaintResult } from './painter.worker.ts';

/** The picture that is on the canvas. */
export interface MapPicture extends Size, Pick<PaintResult, 'camera' | 'points' | 'moving'> {
  readonly pages: readonly MapPage[];
}

/** Keeps `canvas` showing the map. There is one request at a time, so the painter never falls behind. */
export function usePainting(
  canvas: RefObject<HTMLCanvasElement | null>,
  pages: readonly MapPage[],
  view: PaintRequest['view'],
): MapPicture | undefined {
  const [picture, setPicture] = useState<MapPicture>();
  const wanted = useRef({ pages, view });
  const request = useRef<() => void>(undefined);

  useLayoutEffect(() => {
    const painter = new Worker(new URL('./painter.worker.ts', import.meta.url), { type: 'module' });
    let sent: typeof wanted.current | undefined;
    let busy = false;
    let moving = false;
    let requestedAt = 0;
    /** A map that is only growing waits between frames, to leave the processor to the crawl. */
    let cooldown: ReturnType<typeof setTimeout> | undefined;
    request.current = (): void => {
      const { pages, view } = wanted.current;
      if (busy || view.width < 1 || view.height < 1 || (sent === wanted.current && !moving)) return;
      if (cooldown && view === sent?.view) return;
      clearTimeout(cooldown);
      cooldown = undefined;
      requestedAt = performance.now();
      const changed: [number, MapPage][] = [];
      if (pages !== sent?.pages)
        for (const [index, page] of pages.entries()) if (page !== sent?.pages[index]) changed.push([index, page]);
      const animated = !matchMedia('(prefers-reduced-motion)').matches;
      painter.postMessage({ changed, view, pixelRatio: devicePixelRatio, animated } satisfies PaintRequest);
      sent = wanted.current;
      busy = true;
    };
    painter.onmessage = ({ data: { bitmap, ...painting } }: MessageEvent<PaintResult>): void => {
      if (!canvas.current || !sent) return;
      Object.assign(canvas.current, { width: bitmap.width, height: bitmap.height });
      canvas.current.getContext('bitmaprenderer')?.transferFromImageBitmap(bitmap);
      setPicture({ ...painting, pages: sent.pages, width: sent.view.width, height: sent.view.height });
      moving = painting.moving;
      if (!moving) {
        cooldown = setTimeout(
          () => {
            cooldown = undefined;
            request.current?.();
          },
          Math.min(2000, 8 * (performance.now() - requestedAt)),
        );
      }
      requestAnimationFrame(() => {
        busy = false;
        request.current?.();
      });
    };
    painter.onerror = ({ message }): void => showError(`The map could not be drawn: ${message}`);
    return () => {
      clearTimeout(cooldown);
      painter.terminate();
    };
  }, [canvas]);

  useLayoutEffect(() => {
    wanted.current = { ...wanted.current, view };
  }, Object.values(view));
  useLayoutEffect(() => {
    wanted.current = { ...wanted.current, pages };
    request.current?.();
  }, [pages, ...Object.values(view)]);
  return picture && { ...picture, moving: picture.moving || picture.pages !== pages };
}
