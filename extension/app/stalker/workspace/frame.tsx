import { Ellipsis, Maximize2, Minimize2, X } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { IconButton } from '../../../ui/controls/button.tsx';
import { type Menu, type MenuItem, openMenu } from '../../../ui/controls/menu.tsx';
import { arrowOf, followDrag } from '../../../ui/drag.ts';
import { KeyHint } from '../../../ui/key-hint.tsx';
import { moved, resized, styleOf, WHOLE, type WindowEdge } from './box.ts';
import { changeWindow, closeWindow, PANE_KINDS, raise, type StalkerWindow, type WindowBox } from './windows.ts';

export interface PaneProps {
  readonly window: StalkerWindow;
}

interface WindowFrameProps extends PaneProps {
  /** What the window's function adds to its menu. */
  readonly menu?: () => Menu;
  /** Goes in the title bar. */
  readonly tools?: ComponentChildren;
  readonly children: ComponentChildren;
}

const HANDLES: readonly WindowEdge[][] = [
  ['top'],
  ['right'],
  ['bottom'],
  ['left'],
  ['top', 'left'],
  ['top', 'right'],
  ['bottom', 'left'],
  ['bottom', 'right'],
];
const KEYS = 'Enter for its menu · arrows move · Shift+arrows resize';
const KEY_STEP = 0.02;
/** A press on anything else moves the window. */
const CONTENTS = 'button:not(.window-title), input, select, label, a, dialog, .window-contents';

/** The window that takes the focus when it appears, or gets a new function. */
export const focusNext = { id: '' };

export function WindowFrame({ window, menu, tools, children }: WindowFrameProps): VNode {
  const { id, does, box, layer } = window;
  const frame = useRef<HTMLElement>(null);
  const title = useRef<HTMLButtonElement>(null);
  const [maximized, setMaximized] = useState(false);
  const name = does ?? 'New window';
  const maximizeLabel = maximized ? 'Back to its size' : 'Fill the workspace';
  useLayoutEffect(() => {
    if (focusNext.id !== id) return;
    focusNext.id = '';
    title.current?.focus();
  }, [id]);

  /** The window follows the pointer without being rendered again. */
  function reshape(press: PointerEvent, shape: (dx: number, dy: number) => WindowBox): void {
    const { clientWidth = 1, clientHeight = 1 } = frame.current?.parentElement ?? {};
    const show = (shown: WindowBox): unknown => Object.assign(frame.current?.style ?? {}, styleOf(shown));
    let latest = box;
    if (maximized) return;
    followDrag(press, {
      move(_event, dx, dy): void {
        latest = shape(dx / clientWidth, dy / clientHeight);
        show(latest);
      },
      drop: () => changeWindow(id, { box: latest }),
      cancel: () => show(box),
    });
  }

  function onTitleKey(event: KeyboardEvent): void {
    const [dx, dy] = arrowOf(event)?.map((way) => way * KEY_STEP) ?? [];
    if (dx === undefined || dy === undefined) return;
    event.preventDefault();
    setMaximized(false);
    changeWindow(id, { box: event.shiftKey ? resized(box, ['right', 'bottom'], dx, dy) : moved(box, dx, dy) });
  }

  const showMenu = (event: Event): void =>
    openMenu(event, name, [
      ...(menu?.() ?? []),
      functionItems(window),
      [
        { label: maximizeLabel, run: () => setMaximized(!maximized) },
        { label: 'Move or resize', run: () => title.current?.focus({ focusVisible: true } as FocusOptions) },
        { label: 'Close', icon: X, run: () => closeWindow(window) },
      ],
    ]);

  return (
    <section
      ref={frame}
      class="window"
      aria-label={name}
      data-window={id}
      style={{ ...styleOf(maximized ? WHOLE : box), zIndex: layer }}
      onFocusIn={() => raise(window)}
      onPointerDown={(press) => {
        raise(window);
        if (!(press.target as Element).closest(`${CONTENTS}, .window-edge`))
          reshape(press, (dx, dy) => moved(box, dx, dy));
      }}
      onContextMenu={(event) => {
        // Text keeps the browser's own menu, for copying and pasting.
        const onText = (event.target as Element).closest('input, dialog') || String(getSelection()) !== '';
        if (!onText) showMenu(event);
      }}
    >
      <header>
        <KeyHint>{KEYS}</KeyHint>
        <h2>
          <button
            ref={title}
            type="button"
            class="window-title bare"
            aria-haspopup="menu"
            title={KEYS}
            onKeyDown={onTitleKey}
            onClick={(event) => event.detail === 0 && showMenu(event)}
          >
            {name}
          </button>
        </h2>
        <div class="window-tools">{tools}</div>
        {/* The keyboard has both in the title's menu. */}
        <IconButton
          icon={maximized ? Minimize2 : Maximize2}
          label={maximizeLabel}
          tabIndex={-1}
          onClick={() => setMaximized(!maximized)}
        />
        <IconButton icon={Ellipsis} label={`${name} menu`} tabIndex={-1} onClick={showMenu} />
      </header>
      {children}
      {HANDLES.map((edges) => (
        <div
          key={edges.join()}
          class={`window-edge ${edges.join(' ')}`}
          onPointerDown={(press) => reshape(press, (dx, dy) => resized(box, edges, dx, dy))}
        />
      ))}
    </section>
  );
}

export function functionItems({ id, does }: StalkerWindow): MenuItem[] {
  return PANE_KINDS.map((label) => ({
    label,
    checked: does && label === does,
    run(): void {
      focusNext.id = id;
      changeWindow(id, { does: label });
    },
  }));
}
