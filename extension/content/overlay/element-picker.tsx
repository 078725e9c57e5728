import { type ComponentChildren, render } from 'preact';
import { elementUnderPointer } from '../../ui/element-under-pointer.ts';
import styles from './overlay.css?inline';
import { openOverlay } from './overlay-host.ts';

export interface OutlineBox {
  readonly element: Element;
  readonly tone: 'hovered' | 'chosen' | 'left-out';
  readonly label?: string;
}

interface ElementPicker {
  /** Draws the bar, which has the classes of `extension/ui`, and outlines on the page. Call it after each change. */
  show(bar: ComponentChildren, outlines?: readonly OutlineBox[]): void;
  close(): void;
}

interface ElementPickerOptions {
  /** Names the bar for screen readers. */
  readonly label: string;
  onPick(element: Element): void;
}

const BLOCKED_EVENTS = ['pointerdown', 'pointerup', 'mousedown', 'mouseup', 'dblclick', 'auxclick'];

/**
 * Lets the user point at parts of the page, which sees none of the clicks. By keyboard, up and down widen and narrow
 * the outline, left and right move it along, Enter picks, and Tab goes round the bar.
 */
export function startElementPicker({ label, onPick }: ElementPickerOptions): ElementPicker {
  const { host, root, signal, close } = openOverlay();
  let shown: { bar?: ComponentChildren; outlines: readonly OutlineBox[] } = { outlines: [] };
  /** The hovered element comes last, after those from which it was widened. */
  let hoverPath: Element[] = [];

  function draw(): void {
    const hovered = hoverPath.slice(-1).map((element): OutlineBox => ({ element, tone: 'hovered' }));
    render(
      <>
        <style>{styles.replaceAll(':root', ':host')}</style>
        {[...shown.outlines, ...hovered].map(({ element, tone, label }, index) => {
          const { left, top, width, height } = element.getBoundingClientRect();
          const box = { left: `${left}px`, '--top': `${top}px`, width: `${width}px`, height: `${height}px` };
          return (
            <div key={index} class={`outline ${tone}`} style={box}>
              {label && <span>{label}</span>}
            </div>
          );
        })}
        <section class="bar stack" aria-label={label}>
          {shown.bar}
        </section>
      </>,
      root,
    );
  }

  function listen(type: string, onPage: (event: Event) => void): void {
    const listener = (event: Event): void => {
      // The page's scripts can reach the bar, and must not be able to work it.
      if (event.target === host && !event.isTrusted) event.stopImmediatePropagation();
      else if (event.target !== host && event.isTrusted) onPage(event);
    };
    addEventListener(type, listener, { capture: true, signal });
  }

  function blockEvent(event: Event): void {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  function pick(event: Event): void {
    blockEvent(event);
    // A double click, or an Enter that is held, would take the pick back.
    if (event instanceof KeyboardEvent ? event.repeat : (event as MouseEvent).detail > 1) return;
    const element = hoverPath.at(-1) ?? (event instanceof MouseEvent ? elementUnderPointer(event) : event.target);
    if (element instanceof Element) onPick(element);
  }

  function onKey(event: KeyboardEvent): void {
    if (event.key === 'Escape') close();
    else if (event.key === 'Enter' && event.target !== host) pick(event);
    else if (event.key === 'Tab') {
      // The bar comes after all the page's links.
      blockEvent(event);
      const buttons = [...root.querySelectorAll('button')];
      const now = buttons.indexOf(root.activeElement as HTMLButtonElement);
      buttons.at(event.shiftKey ? Math.max(now, 0) - 1 : (now + 1) % buttons.length)?.focus();
    } else if (event.key.startsWith('Arrow')) {
      blockEvent(event);
      (root.activeElement as HTMLElement | null)?.blur();
      hoverPath = moved(hoverPath, event.key);
      hoverPath.at(-1)?.scrollIntoView({ block: 'nearest' });
      draw();
    }
  }

  for (const type of BLOCKED_EVENTS) listen(type, blockEvent);
  listen('click', pick);
  listen('pointermove', (event) => {
    const target = elementUnderPointer(event as PointerEvent);
    if (target === hoverPath[0]) return;
    hoverPath = target !== document.documentElement ? [target] : [];
    draw();
  });
  addEventListener('keydown', (event) => event.isTrusted && onKey(event), { capture: true, signal });
  for (const type of ['scroll', 'resize']) addEventListener(type, draw, { capture: true, passive: true, signal });

  return {
    show(bar, outlines = []): void {
      shown = { bar, outlines };
      draw();
    },
    close,
  };
}

function moved(hoverPath: Element[], key: string): Element[] {
  const current = hoverPath.at(-1) ?? document.body;
  if (key === 'ArrowUp')
    return current === document.body ? [current] : [...hoverPath, current.parentElement ?? current];
  if (key === 'ArrowDown' && hoverPath.length > 1) return hoverPath.slice(0, -1);
  const step = key === 'ArrowLeft' ? 'previousElementSibling' : 'nextElementSibling';
  let next = key === 'ArrowDown' || current === document.body ? current.firstElementChild : current[step];
  while (next && !next.checkVisibility()) next = next[step];
  return next ? [next] : hoverPath;
}
