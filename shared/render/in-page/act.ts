// biome-ignore-all lint/style/noRestrictedGlobals: this file runs inside the page
// It is sent there as source text, so its function may use nothing from outside itself.

import type { Step } from '../steps/step.ts';

export interface ActResult {
  readonly outcome: 'done' | 'missing' | 'disabled' | 'no-option' | 'wrong-element' | 'other-origin' | 'bad-selector';
  /** The element is a password field. */
  readonly isPassword?: boolean;
  /** The origin of the element's document. */
  readonly origin?: string;
}

/**
 * Does one step as a user would. It looks in open shadow trees and in frames of the same origin too, and prefers what is
 * shown. It is run apart from the page's scripts, which so cannot read a secret that is meant for another origin.
 */
export function act({ action, selector, text = '', secret, origin }: Step): ActResult {
  const plain = (words: string | null): string => (words ?? '').replace(/\s+/g, ' ').trim().toLowerCase();
  const isShown = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true });

  function rootsIn(root: Document | ShadowRoot): (Document | ShadowRoot)[] {
    const inner = Array.from(root.querySelectorAll('*'), (element) =>
      element.localName === 'sitewake-overlay'
        ? null
        : (element.shadowRoot ?? (element as HTMLIFrameElement).contentDocument),
    );
    return [root, ...inner.flatMap((each) => (each ? rootsIn(each) : []))];
  }

  function matchesIn(root: Document | ShadowRoot, wanted: string): Element[] {
    if (wanted.startsWith('text=')) {
      const words = plain(wanted.slice(5).replace(/^"(.*)"$/s, '$1'));
      const labelOf = (element: Element): string =>
        plain(element.localName === 'input' ? element.getAttribute('value') : element.textContent);
      const holds = (element: Element): boolean => labelOf(element).includes(words);
      const innermost = [...root.querySelectorAll(':not(head, head *, script, style)')].filter(
        (element) => holds(element) && !Array.from(element.children).some(holds),
      );
      // "Accept" is the button of that name, and not the sentence that explains it.
      const rank = (element: Element): number =>
        (labelOf(element) === words ? 0 : 2) + (element.closest('a, button, input, summary, [role]') ? 0 : 1);
      const isExact = /^text=".*"$/s.test(wanted);
      return innermost
        .filter((element) => !isExact || labelOf(element) === words)
        .sort((one, other) => rank(one) - rank(other));
    }
    if (!/^(?:[/(]|xpath:)/i.test(wanted)) return [...root.querySelectorAll(wanted)];
    if (!('evaluate' in root)) return [];
    const found = root.evaluate(wanted.replace(/^xpath:/i, ''), root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    const nodes = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
    return nodes.filter((node): node is Element => node?.nodeType === Node.ELEMENT_NODE);
  }

  function focused(): HTMLElement {
    let element = document.activeElement ?? document.body;
    for (;;) {
      const inner = (element.shadowRoot ?? (element as HTMLIFrameElement).contentDocument)?.activeElement;
      if (!inner) return element as HTMLElement;
      element = inner;
    }
  }

  const bubbling = { bubbles: true, cancelable: true, composed: true };
  function announceInput(element: Element): void {
    element.dispatchEvent(new InputEvent('input', { ...bubbling, inputType: 'insertText', data: text }));
    element.dispatchEvent(new Event('change', bubbling));
  }

  function click(element: HTMLElement): void {
    // What would open in a new tab is read in this one.
    (element.closest('a[target]') ?? (element as HTMLButtonElement).form)?.setAttribute('target', '_self');
    const { x, y, width, height } = element.getBoundingClientRect();
    const at = { ...bubbling, clientX: x + width / 2, clientY: y + height / 2, pointerType: 'mouse', isPrimary: true };
    for (const type of ['pointerover', 'mouseover', 'pointerdown', 'mousedown']) {
      element.dispatchEvent(new PointerEvent(type, { ...at, buttons: 1 }));
    }
    element.focus();
    for (const type of ['pointerup', 'mouseup', 'click']) element.dispatchEvent(new PointerEvent(type, at));
  }

  function press(element: HTMLElement): void {
    const codes: Record<string, number> = { Backspace: 8, Tab: 9, Enter: 13, Escape: 27, Space: 32, Delete: 46 };
    const moves = 'PageUp PageDown End Home ArrowLeft ArrowUp ArrowRight ArrowDown'.split(' ');
    const keyCode = codes[text] ?? (moves.includes(text) ? 33 + moves.indexOf(text) : text.toUpperCase().charCodeAt(0));
    const key = { ...bubbling, key: text === 'Space' ? ' ' : text, code: text, keyCode, which: keyCode };
    const types = text === 'Enter' || key.key.length === 1 ? ['keydown', 'keypress'] : ['keydown'];
    // The browser does nothing by itself for a key that a script sends.
    if (types.every((type) => element.dispatchEvent(new KeyboardEvent(type, key)))) {
      const { form } = element as HTMLInputElement;
      const submit = [...(form?.elements ?? [])].find((each) => /submit|image/.test((each as HTMLInputElement).type));
      const isButton = element.matches('a, button, summary, [type=submit], [type=button]');
      if (text === 'Enter' && !isButton && element.localName === 'input') {
        if (submit) click(submit as HTMLElement);
        else form?.requestSubmit();
      } else if (/^(?:Enter|Space)$/.test(text) && (isButton || element.matches('[type=checkbox]'))) click(element);
      else if (text === 'Escape') element.ownerDocument.querySelector<HTMLDialogElement>('dialog[open]')?.close();
      else if (text === 'End') scroll();
      else if (text === 'Tab') {
        const stops = [...element.ownerDocument.querySelectorAll<HTMLElement>('*')].filter(
          (each) => each.tabIndex >= 0 && isShown(each),
        );
        stops[stops.indexOf(element) + 1]?.focus();
      }
    }
    element.dispatchEvent(new KeyboardEvent('keyup', key));
  }

  /** To the end of an element, or else of the page and of its largest list that scrolls by itself. */
  function scroll(element?: Element): void {
    const lists = [...document.querySelectorAll('body *')]
      .filter((each) => each.scrollHeight > each.clientHeight && /auto|scroll/.test(getComputedStyle(each).overflowY))
      .sort((one, other) => other.clientHeight * other.clientWidth - one.clientHeight * one.clientWidth);
    for (const each of element ? [element] : [document.scrollingElement, lists[0]]) {
      each?.scrollTo({ top: each.scrollHeight, behavior: 'instant' });
      // A hidden tab sends no scroll events.
      if (document.hidden && each !== document.scrollingElement) each?.dispatchEvent(new Event('scroll'));
    }
    if (document.hidden) document.dispatchEvent(new Event('scroll', { bubbles: true }));
  }

  if (!selector) {
    if (action === 'press') press(focused());
    else scroll();
    return { outcome: 'done' };
  }
  let matches: Element[];
  try {
    matches = rootsIn(document).flatMap((root) => matchesIn(root, selector));
  } catch {
    return { outcome: 'bad-selector' };
  }
  // Styled checkboxes and lists hide the real control.
  const element = (matches.find(isShown) ??
    matches.find((each) => each.matches('select, [type=checkbox], [type=radio]'))) as HTMLInputElement | undefined;
  if (!element) return { outcome: 'missing' };
  const found = { isPassword: element.type === 'password', origin: element.ownerDocument.defaultView?.origin };
  if (action === 'wait') return { ...found, outcome: 'done' };
  if (element.matches(':disabled')) return { ...found, outcome: 'disabled' };
  element.scrollIntoView({ block: 'center', behavior: 'instant' });
  if (action === 'scroll') scroll(element);
  else if (action === 'click') click(element);
  else if (action === 'select') {
    if (element.localName !== 'select') return { ...found, outcome: 'wrong-element' };
    const options = [...(element as unknown as HTMLSelectElement).options];
    const option =
      options.find(({ label }) => plain(label) === plain(text)) ?? options.find(({ value }) => value === text);
    if (!option) return { ...found, outcome: 'no-option' };
    option.selected = true;
    announceInput(element);
  } else {
    const isOwnOrigin = found.origin === origin || found.origin === origin?.replace(/^http:/, 'https:');
    if ((secret || found.isPassword) && !isOwnOrigin) return { ...found, outcome: 'other-origin' };
    if (!element.matches('input, textarea') && !element.isContentEditable)
      return { ...found, outcome: 'wrong-element' };
    element.focus();
    element[element.isContentEditable ? 'textContent' : 'value'] = text;
    announceInput(element);
    element.dispatchEvent(new KeyboardEvent('keyup', { ...bubbling, key: text.at(-1) }));
  }
  return { ...found, outcome: 'done' };
}
