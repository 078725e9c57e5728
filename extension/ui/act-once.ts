const BUTTONS = 'button, a[href], summary';

/** A button that is meant to be pressed many times running, such as Zoom in, has `data-repeats`. */
function actsOnce(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest(BUTTONS)?.hasAttribute('data-repeats') === false;
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Makes a double click, or an Enter that is held, act once. The second would repeat the action, or work whatever has
 * come in the place of the first, such as the next row's Remove.
 */
export function actOnce(root: EventTarget): void {
  let beganOnButton = false;
  function onMouse(event: Event): void {
    const { detail, target, type } = event as MouseEvent;
    if (detail === 1 && type === 'mousedown') beganOnButton = actsOnce(target);
    // Its press is swallowed too, which would take the focus from a menu or dialog that the first click opened.
    if (detail > 1 && (beganOnButton || actsOnce(target))) swallow(event);
  }
  function onKey(event: Event): void {
    const { key, repeat, target } = event as KeyboardEvent;
    if (key === 'Enter' && repeat && (actsOnce(target) || (target as Element).matches('form input'))) swallow(event);
  }
  root.addEventListener('mousedown', onMouse, true);
  root.addEventListener('click', onMouse, true);
  root.addEventListener('keydown', onKey, true);
}
