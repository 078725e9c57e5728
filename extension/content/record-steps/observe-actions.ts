import type { UserAction } from '../../../shared/render/steps/recording.ts';
import { oneLine } from '../../../shared/text/one-line.ts';
import { selectorFor } from '../pick-regions/selectors.ts';

const TEXT_FIELD =
  'textarea, [contenteditable=""], [contenteditable=true], input:not([type=checkbox], [type=radio], [type=submit], [type=button], [type=image], [type=reset], [type=file])';
const CONTROL = 'a, button, summary, input, [role=button], [role=tab], [role=option], [role=menuitem], [onclick]';
const NOTICE = 'dialog, [role$=dialog], [id*=cookie i], [class*=cookie i], [id*=consent i], [class*=consent i]';
/** Frameworks number their elements anew at each load. */
const WRITTEN_ID = /^[a-z][a-z_-]*\d?$/i;

/** By what is least likely to change: an id that a person wrote, a field's name, or the words on a button. */
function selectorOf(element: HTMLElement): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const [name, value] = ['name', 'value'].map((each) => element.getAttribute(each));
  const byName = name && `[name=${JSON.stringify(name)}]`;
  const unique = [
    WRITTEN_ID.test(element.id) && `#${element.id}`,
    byName,
    byName &&
      value &&
      element.matches('[type=radio], [type=checkbox], button') &&
      `${byName}[value=${JSON.stringify(value)}]`,
  ].find((selector) => selector && root.querySelectorAll(selector).length === 1);
  if (unique) return unique;
  const wordsOn = (each: Element): string => oneLine(each.textContent ?? '');
  const words = element.matches(`${TEXT_FIELD}, select`) ? '' : wordsOn(element);
  const isLabel = /^[^\d"]{2,40}$/.test(words);
  if (isLabel && ![...root.querySelectorAll(CONTROL)].some((each) => each !== element && wordsOn(each) === words))
    return `text="${words}"`;
  if (root === document) return selectorFor(element);
  return [element.localName, ...Array.from(element.classList, (each) => CSS.escape(each))].join('.');
}

/** A banner that has been answered once does not come again. */
function isInNotice(path: readonly EventTarget[]): boolean {
  return path.some((each) => each instanceof HTMLElement && !each.matches('html, body') && each.matches(NOTICE));
}

/** Reports what the user does in the page and in its frames of the same origin, but not in `overlay`. */
export function observeActions(overlay: Element, signal: AbortSignal, report: (action: UserAction) => void): void {
  /** Enter in a field also clicks the form's button. */
  let isEnterDown = false;
  /** The height of the page when the user last reached its end. */
  let heightAtEnd = Infinity;

  function listen(type: string, handle: (element: HTMLElement, event: Event) => void): void {
    function listener(event: Event): void {
      const [element] = event.composedPath() as HTMLElement[];
      if (event.isTrusted && event.target !== overlay && element?.nodeType === Node.ELEMENT_NODE)
        handle(element, event);
    }
    const frames = Array.from(document.querySelectorAll('iframe'), (frame) => frame.contentDocument?.defaultView);
    for (const view of [window, ...frames]) view?.addEventListener(type, listener, { capture: true, signal });
  }

  function add(action: 'click' | 'fill' | 'select', element: HTMLElement, event: Event, text?: string): void {
    heightAtEnd = Infinity;
    const optional = isInNotice(event.composedPath()) || undefined;
    const isPassword = element.matches('[type=password], [autocomplete*=password], [autocomplete^=cc-]');
    report({ step: { action, selector: selectorOf(element), text, optional }, isPassword });
  }

  listen('input', (element, event) => {
    const { value = element.textContent ?? '', selectedOptions } = element as HTMLSelectElement;
    if (element.localName === 'select') add('select', element, event, selectedOptions[0]?.label ?? '');
    else if (element.matches(TEXT_FIELD))
      add('fill', element, event, element.localName === 'input' ? value : oneLine(value));
  });
  listen('click', (target, event) => {
    const element = target.closest<HTMLElement>(CONTROL) ?? target;
    // A label passes its click on to its field.
    const isPassedOn = element === target && target.closest('label')?.control && !target.matches(CONTROL);
    const isOnNothing = !element.matches(CONTROL) && getComputedStyle(element).cursor !== 'pointer';
    if (!isEnterDown && !isPassedOn && !isOnNothing && !element.matches(`${TEXT_FIELD}, select, option`))
      add('click', element, event);
  });
  listen('keydown', (element, event) => {
    if ((event as KeyboardEvent).key !== 'Enter' || element.localName !== 'input') return;
    isEnterDown = true;
    report({ step: { action: 'press', text: 'Enter' } });
  });
  for (const type of ['keyup', 'pointerdown']) {
    listen(type, () => {
      isEnterDown = false;
    });
  }
  listen('submit', (form) => report({ submitted: /post/i.test(form.getAttribute('method') ?? '') ? 'post' : 'get' }));

  // Scrolling is a step only where it makes the page longer.
  const page = document.documentElement;
  const onScroll = (): void => {
    if (scrollY + 2 * innerHeight >= page.scrollHeight) heightAtEnd = Math.min(heightAtEnd, page.scrollHeight);
  };
  addEventListener('wheel', onScroll, { passive: true, signal });
  addEventListener('scrollend', onScroll, { signal });
  const growth = new ResizeObserver(() => {
    if (page.scrollHeight < heightAtEnd + 100) return;
    heightAtEnd = Infinity;
    report({ step: { action: 'scroll' } });
  });
  growth.observe(document.body);
  signal.addEventListener('abort', () => growth.disconnect());
}
