import { CONTROLS } from '../../../ui/keep-focus.ts';

export function removeTabStops(nodes: ParentNode): void {
  for (const control of nodes.querySelectorAll(`${CONTROLS}, area, pre, [tabindex]`))
    control.setAttribute('tabindex', '-1');
}

/**
 * Makes a framed page a single Tab stop, since it may have thousands of links. Its key presses are passed to the
 * viewer, and it takes the focus if nothing else has it.
 */
export function makeSingleTabStop(page: Document): void {
  const view = page.defaultView;
  const frame = view?.frameElement as HTMLElement | null;
  if (!view || !frame) return;
  removeTabStops(page);
  frame.tabIndex = 0;
  page.addEventListener('keydown', (event) => frame.dispatchEvent(new KeyboardEvent('keydown', event)));
  // No selector matches a frame whose page has the focus.
  view.addEventListener('focus', () => frame.toggleAttribute('data-tabbed-to', !frame.matches(':hover')));
  view.addEventListener('blur', () => frame.removeAttribute('data-tabbed-to'));
  if (document.activeElement !== frame && !document.activeElement?.matches('body, main')) return;
  view.focus();
  frame.removeAttribute('data-tabbed-to');
}
