export const CONTROLS =
  ':is(a[href], button, input, select, textarea, summary, iframe, [tabindex="0"]):not(:disabled, [aria-hidden] *)';

/** The next control in the smallest part of the screen that still has any, or else its last. */
function nearestControl(place: Range): HTMLElement | null {
  let parent = place.startContainer as Element | null;
  for (; parent && !parent.matches('main, body'); parent = parent.parentElement) {
    const controls = [...parent.querySelectorAll<HTMLElement>(CONTROLS)].filter((control) => control.checkVisibility());
    const nearest = controls.find((control) => place.comparePoint(control, 0) >= 0) ?? controls.at(-1);
    if (nearest) return nearest;
  }
  return document.querySelector('main');
}

/**
 * A browser drops the focus when its control is removed, moved or disabled. For those who use the keyboard, this gives
 * it back, or to the control that has come in its place.
 */
export function keepFocus(): void {
  let focused: HTMLElement | undefined;
  // A range stays where its element was.
  const place = new Range();
  let byKeyboard = false;

  function remember(): void {
    const active = document.activeElement;
    if (!(active instanceof HTMLElement) || active === document.body) return;
    focused = active;
    place.selectNode(active);
  }

  function restore(): void {
    if (!byKeyboard || !focused || document.activeElement !== document.body) return;
    (focused.isConnected && focused.checkVisibility() ? focused : nearestControl(place))?.focus();
  }

  addEventListener('focusin', remember);
  for (const type of ['keydown', 'pointerdown', 'wheel']) {
    const note = (): void => {
      byKeyboard = type === 'keydown';
    };
    addEventListener(type, note, { capture: true, passive: true });
  }
  // A frame later, so that a screen which sets the focus itself comes first.
  new MutationObserver(() => byKeyboard && requestAnimationFrame(restore)).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ['disabled'],
  });
}
