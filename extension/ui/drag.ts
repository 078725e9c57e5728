interface DragHandlers {
  /** `dx` and `dy` are from where the press began. */
  move(event: PointerEvent, dx: number, dy: number): void;
  drop?(event: PointerEvent): unknown;
  /** Escape was pressed, or the browser took the pointer. */
  cancel?(): void;
  /** The pointer was released without having moved. */
  click?(event: PointerEvent): unknown;
}

const DRAG_THRESHOLD_PX = 4;

/** Follows a press of the main button until it ends. */
export function followDrag(press: PointerEvent, drag: DragHandlers): void {
  if (press.button !== 0 || !press.isPrimary) return;
  const ended = new AbortController();
  const until = { signal: ended.signal, capture: true };
  let moved = false;
  function cancel(): void {
    ended.abort();
    if (moved) drag.cancel?.();
  }
  function onMove(event: PointerEvent): void {
    const [dx, dy] = [event.clientX - press.clientX, event.clientY - press.clientY];
    moved ||= Math.hypot(dx, dy) > DRAG_THRESHOLD_PX;
    if (moved) drag.move(event, dx, dy);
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
