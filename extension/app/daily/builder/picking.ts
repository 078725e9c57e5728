import type { ClickAction } from '../../../../shared/pluck/learn/example-clicks.ts';
import { shorten } from '../../../../shared/text/format.ts';
import { elementUnderPointer } from '../../../ui/element-under-pointer.ts';
import { elementsOf, offsetOf } from './framed-page.ts';
import { pageCursor } from './page-cursor.ts';

const HINTS: Readonly<Record<ClickAction['kind'], string>> = {
  example: 'Take all like this',
  confirm: 'Yes, like this one',
  missing: 'Take these too',
  wrong: 'Leave this out',
  regroup: 'Take all like this, with their headings',
  field: 'Add to every item',
  unfield: 'Drop from every item',
};
const HINT_STYLE =
  'all:initial;pointer-events:none;position:fixed;z-index:2147483647;padding:3px 8px;border-radius:6px;font:600 12px system-ui;color:#fff';

export interface PickHandler {
  actionAt(offset: number): ClickAction | undefined;
  click(offset: number): void;
}

export interface PickSession {
  /** Puts in what is still missing of the page. */
  complete(): void;
  /** Gives what a screen reader should say, if the key moved the cursor. */
  onKey(event: KeyboardEvent): string | undefined;
  /** Shows what Enter would now do. */
  refresh(): void;
  clearHighlight(): void;
}

interface PickOptions {
  /** By their offsets. Those far down a long page come later. */
  readonly elements: ReadonlyMap<number, HTMLElement>;
  readonly holder: HTMLElement;
  picker(): PickHandler;
  complete(): void;
}

/** Handles the pointer in the framed page, and the keys that `holder` gets. The frame is no Tab stop. */
export function enablePicking(page: Document, { elements, picker, holder, complete }: PickOptions): PickSession {
  const cursor = pageCursor(page, () => {
    complete();
    return elementsOf(page).map(([, element]) => element);
  });
  const hint = page.documentElement.appendChild(page.createElement('sitewake-hint'));
  let highlighted: HTMLElement | undefined;
  let pointedAt: HTMLElement | undefined;
  let byKeys = false;

  function highlight(target?: HTMLElement): string {
    pointedAt = target;
    const action = target && picker().actionAt(offsetOf(target));
    highlighted?.removeAttribute('data-sitewake-action');
    highlighted = action ? elements.get(action.node.element.start) : byKeys ? target : undefined;
    hint.style.cssText = 'display:none';
    highlighted?.setAttribute('data-sitewake-action', action?.kind ?? '');
    if (!action || !highlighted) return '';
    const { left, top, bottom } = highlighted.getBoundingClientRect();
    const color = action.kind === 'wrong' || action.kind === 'unfield' ? '#b02a24' : '#0b6b8a';
    const place = `left:${Math.max(0, left - 4)}px;top:${top > 30 ? top - 28 : bottom + 6}px`;
    hint.style.cssText = `${HINT_STYLE};background:${color};${place}`;
    hint.textContent = HINTS[action.kind];
    return HINTS[action.kind];
  }
  const refresh = (): string => highlight(byKeys ? cursor.current() : undefined);

  page.defaultView?.frameElement?.setAttribute('tabindex', '-1');
  // Under an overlay the target stays the same while the words change, so `pointerover` would not do.
  page.addEventListener('pointermove', (event) => {
    byKeys = false;
    const target = elementUnderPointer(event) as HTMLElement;
    if (target !== pointedAt) highlight(target);
  });
  page.documentElement.addEventListener('pointerleave', refresh);
  page.addEventListener('scroll', refresh);
  page.addEventListener('click', (event) => {
    const target = elementUnderPointer(event) as HTMLElement;
    holder.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
    // A closed section must still open, or its items could not be reached.
    if (target.localName === 'summary') return;
    event.preventDefault();
    // The second click of a double click would take the pick back.
    if (event.detail > 1) return;
    highlight();
    picker().click(offsetOf(target));
  });

  return {
    complete,
    refresh,
    clearHighlight(): void {
      byKeys = false;
      highlight();
    },
    onKey(event): string | undefined {
      if (event.key === 'Enter' && !event.repeat) cursor.current()?.click();
      const target = cursor.move(event);
      if (!target) return undefined;
      event.preventDefault();
      byKeys = true;
      return `${shorten(target.textContent.trim() || 'A picture', 80)}. ${refresh()}`;
    },
  };
}
