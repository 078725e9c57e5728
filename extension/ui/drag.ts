interface DragHandlers {
  /** `dx` and `dy` are from where the press began. */
  move(event: PointerEvent, dx: number, dy: number): void;
  drop?(event: PointerEvent): unknown;
  /** Escape was pressed, or the browser took the pointer. */
  cancel?(): void;
  /** The pointer was released without having moved. */
  click?(event: PointerEvent): unknown;
  /** The screen scrolls while the pointer is near its top or bottom, and `move` is called as it does. */
  readonly scrolls?: boolean;
}

const DRAG_THRESHOLD_PX = 4;
const EDGE_PX = 56;
/** At the very edge. */
const SCROLL_PX_PER_MS = 2;

/** Scrolls on each frame, the faster the nearer `pointerY` is to an edge, and until `signal` aborts. */
function scrollNearEdges(scroller: Element, pointerY: () => number, signal: AbortSignal): void {
  let before = performance.now();
  function onFrame(now: number): void {
    if (signal.aborted) return;
    const { top, bottom } = scroller.getBoundingClientRect();
    const depth = (Math.min(0, pointerY() - top - EDGE_PX) || Math.max(0, pointerY() - bottom + EDGE_PX)) / EDGE_PX;
    const speed = Math.sign(depth) * Math.min(2, depth ** 2) * SCROLL_PX_PER_MS;
    if (speed) scroller.scrollBy(0, speed * Math.min(100, Math.max(0, now - before)));
    before = now;
    requestAnimationFrame(onFrame);
  }
  requestAnimationFrame(onFrame);
}

/** Follows a press of the main button until it ends. */
export function followDrag(press: PointerEvent, drag: DragHandlers): void {
  if (press.button !== 0 || !press.isPrimary) return;
  const ended = new AbortController();
  const until = { signal: ended.signal, capture: true };
  const scroller = drag.scrolls && (press.target as Element).closest('main');
  let moved = false;
  let latest = press;
  function cancel(): void {
    ended.abort();
    if (moved) drag.cancel?.();
  }
  function onMove(event: PointerEvent): void {
    const [dx, dy] = [event.clientX - press.clientX, event.clientY - press.clientY];
    latest = event;
    if (!moved && Math.hypot(dx, dy) <= DRAG_THRESHOLD_PX) return;
    if (!moved && scroller) {
      scroller.addEventListener('scroll', () => onMove(latest), until);
      scrollNearEdges(scroller, () => latest.clientY, ended.signal);
    }
    moved = true;
    drag.move(event, dx, dy);
  }
  function onRelease(event: PointerEvent): unknown {
    ended.abort();
    return moved ? drag.drop?.(event) : drag.click?.(event);
  }
  addEventListener('pointermove', onMove, until);
  addEventListener('pointerup', onRelease, until);
  addEventListener('pointercancel', cancel, until);
  addEventListener('keydown', ({ key }) => key === 'Escape' && cancel(), until);
  for (const native of ['selectstart', 'dragstart']) addEventListener(native, (event) => event.preventDefault(), until);
}

/** The direction of an arrow key. */
export function arrowOf({ key }: KeyboardEvent): readonly [x: number, y: number] | undefined {
  return ({ ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] } as const)[key];
}
