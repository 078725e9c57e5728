import { Radar } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Camera, circleRadius, panned, type Size, toScreen, zoomed } from '../../../../shared/map/draw/camera.ts';
import type { MapPage } from '../../../../shared/map/site-map.ts';
import { displayName } from '../../../../shared/stash/stash.ts';
import { arrowOf, followDrag } from '../../../ui/drag.ts';
import { circleOf, dragCircle, openCircleMenu } from '../circles/circle.tsx';
import { expand } from '../crawl/session.ts';
import { workspace } from '../workspace/windows.ts';
import type { MapState } from './state.ts';
import { usePainting } from './use-painting.ts';

const KEYS =
  'Arrow keys pan, plus and minus zoom, 0 shows all, N and P step through the pages, Enter opens the menu of one.';
const UNREAD_NOTE = 'Not read yet. Click to expand it.';

function useSize(element: { current: Element | null }): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry) setSize({ width: Math.floor(entry.contentRect.width), height: Math.floor(entry.contentRect.height) });
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return size;
}

/** The picture, and all that the pointer and the keys do to it. */
export function MapSurface({ pages, state }: { pages: readonly MapPage[]; state: MapState }): VNode {
  const surface = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(surface);
  const [hovered, hover] = useState<number>();
  const selected = state.selected.value;
  const picture = usePainting(canvas, pages, {
    ...size,
    camera: state.camera.value,
    background: workspace.value.color,
    allLinks: state.allLinks.value,
    matches: state.matches.value,
    previous: state.previous.value,
    selected,
  });
  state.picture = picture;
  const camera = state.camera.value ?? picture?.camera;

  /** From the middle of the surface. */
  function offsetOf({ clientX, clientY }: MouseEvent): [number, number] {
    const { x = 0, y = 0 } = surface.current?.getBoundingClientRect() ?? {};
    return [clientX - x - size.width / 2, clientY - y - size.height / 2];
  }

  function indexAt(event: MouseEvent): number | undefined {
    if (!camera || !picture) return undefined;
    const [dx, dy] = offsetOf(event);
    return nearest(pages, picture.points, panned(camera, -dx, -dy));
  }

  function onPress(press: PointerEvent): void {
    const index = indexAt(press);
    const page = pages[index ?? -1];
    // From afar circles cover everything, and only the chosen one can be picked up.
    const draggable = camera && (camera.scale > 4 || index === selected);
    const click = (): unknown => state.click(index);
    if (page && draggable) dragCircle(press, circleOf(page), click);
    else if (camera) followDrag(press, { click, move: (_event, dx, dy) => state.setCamera(panned(camera, dx, dy)) });
  }

  function onMenu(event: Event, index: number | undefined): void {
    const page = pages[index ?? -1];
    if (!page) return;
    state.select(index);
    const label = page.state === 'unread' && !page.doubt ? 'Expand it' : 'Try it again';
    const more = page.state === 'read' ? [] : [{ label, icon: Radar, run: () => expand(page.url) }];
    openCircleMenu(event, circleOf(page), [more]);
  }

  function onKey(event: KeyboardEvent): void {
    if (!camera || event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = arrowOf(event);
    const action = arrow
      ? () => state.setCamera(panned(camera, -60 * arrow[0], -60 * arrow[1]))
      : {
          '+': () => state.zoom(1.5),
          '=': () => state.zoom(1.5),
          '-': () => state.zoom(1 / 1.5),
          '0': () => state.setCamera(undefined),
          n: () => state.step(1),
          p: () => state.step(-1),
          enter: () => onMenu(event, selected),
          escape: () => state.select(undefined),
        }[event.key.toLowerCase()];
    if (action) event.preventDefault();
    action?.();
  }

  function marker(index: number | undefined): Record<string, string> | undefined {
    const [x = Number.NaN, y = 0] = index === undefined ? [] : (picture?.points.subarray(index * 2) ?? []);
    if (!camera || Number.isNaN(x)) return undefined;
    const [left, top] = toScreen(camera, size, x, y);
    return { translate: `${left}px ${top}px`, '--size': `${circleRadius(camera) * 3.2 + 9}px` };
  }
  const [ring, tip, hoveredPage] = [marker(selected), marker(hovered), pages[hovered ?? -1]];

  return (
    <div
      ref={surface}
      class="map-surface window-contents"
      role="application"
      aria-label={`The map. ${KEYS}`}
      aria-busy={!picture || picture.moving}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys
      tabIndex={0}
      data-over-circle={hoveredPage && ''}
      onPointerDown={onPress}
      onPointerMove={(event) => hover(event.buttons ? undefined : indexAt(event))}
      onPointerLeave={() => hover(undefined)}
      onContextMenu={(event) => onMenu(event, event.button === 2 ? indexAt(event) : selected)}
      onKeyDown={onKey}
      onWheel={(event) => {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1);
        if (camera)
          state.setCamera(zoomed(camera, 2 ** (-Math.max(-300, Math.min(300, pixels)) / 300), ...offsetOf(event)));
      }}
    >
      {/* Until the next picture comes, the last one is moved and scaled to match. */}
      <canvas ref={canvas} style={picture && camera && canvasTransform(picture, camera, size)} />
      {ring && <div class="map-ring" style={ring} />}
      {tip && hoveredPage && (
        <div
          class="map-tip"
          style={tip}
          data-flipped={Number.parseFloat(tip.translate ?? '') > size.width / 2 || undefined}
        >
          <p>
            <span class="clipped">{displayName(hoveredPage)}</span>
            <span class="muted">{hoveredPage.problem ?? (hoveredPage.state === 'unread' && UNREAD_NOTE)}</span>
          </p>
        </div>
      )}
    </div>
  );
}

function canvasTransform(
  picture: Size & { camera: Camera },
  camera: Camera,
  size: Size,
): Record<string, string | number> {
  const [x, y] = toScreen(camera, size, picture.camera.x, picture.camera.y);
  return {
    width: `${picture.width}px`,
    height: `${picture.height}px`,
    translate: `${x - picture.width / 2}px ${y - picture.height / 2}px`,
    scale: String(camera.scale / picture.camera.scale),
  };
}

/** The circle at the middle of `camera`, with some slack for small ones. */
function nearest(pages: readonly MapPage[], points: Float32Array, camera: Camera): number | undefined {
  let best: number | undefined;
  let reach = ((circleRadius(camera) * 1.3 + 3) / camera.scale) ** 2;
  for (let index = 0; index < points.length; index += 2) {
    const distance = ((points[index] ?? 0) - camera.x) ** 2 + ((points[index + 1] ?? 0) - camera.y) ** 2;
    // A click expands an unread address, so one that is too small to see must not be hit.
    if (distance < reach && (camera.scale > 10 || pages[index / 2]?.state !== 'unread'))
      [best, reach] = [index / 2, distance];
  }
  return best;
}
