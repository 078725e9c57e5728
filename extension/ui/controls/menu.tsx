import './menu.css';
import { Check, type LucideIcon } from 'lucide-preact';
import { render, type VNode } from 'preact';

export interface MenuItem {
  readonly label: string;
  readonly icon?: LucideIcon;
  /** Makes it a switch, or one of several choices. */
  readonly checked?: boolean;
  readonly disabled?: boolean;
  /** Shows a square of this colour in place of the label. */
  readonly swatch?: string;
  run(): unknown;
}

/** Items in groups, which a line divides. */
export type Menu = readonly (readonly MenuItem[])[];

/** Opens at the pointer for a right-click, and otherwise under the element that was used. */
export function openMenu(event: Event, label: string, groups: Menu): void {
  event.preventDefault();
  event.stopPropagation();
  const pointer = event instanceof MouseEvent && event.type === 'contextmenu' && event.clientX > 0;
  openMenuAt(pointer ? [event.clientX, event.clientY] : pointUnder(event.currentTarget as Element), label, groups);
}

export type ViewportPoint = readonly [x: number, y: number];

export function pointUnder(element: Element): ViewportPoint {
  const { left, bottom } = element.getBoundingClientRect();
  return [left, bottom + 2];
}

export function openMenuAt([x, y]: ViewportPoint, label: string, groups: Menu): void {
  const opener = document.activeElement as HTMLElement | null;
  // Not an automatic popover, which the release of the very right-click that opened it would dismiss.
  const menu = Object.assign(document.createElement('div'), { className: 'menu', popover: 'manual', tabIndex: -1 });
  menu.setAttribute('role', 'menu');
  menu.setAttribute('aria-label', label);
  const closed = new AbortController();
  function close(): void {
    if (closed.signal.aborted) return;
    closed.abort();
    if (menu.contains(document.activeElement)) opener?.focus({ preventScroll: true });
    render(null, menu);
    menu.remove();
  }
  const until = { signal: closed.signal };
  menu.addEventListener(
    'focusout',
    ({ relatedTarget }) => menu.contains(relatedTarget as Node) || setTimeout(close),
    until,
  );
  menu.addEventListener('keydown', (key) => onKey(key, menu, close), until);
  menu.addEventListener('contextmenu', (click) => click.preventDefault(), until);

  render(<Items groups={groups} close={close} />, menu);
  document.body.append(menu);
  menu.showPopover();
  menu.style.left = `${Math.max(4, Math.min(x, innerWidth - menu.offsetWidth - 4))}px`;
  menu.style.top = `${Math.max(4, Math.min(y, innerHeight - menu.offsetHeight - 4))}px`;
  (menu.querySelector<HTMLElement>('button:enabled') ?? menu).focus();
}

function onKey(event: KeyboardEvent, menu: HTMLElement, close: () => void): void {
  const buttons = [...menu.querySelectorAll<HTMLElement>('button:enabled')];
  const now = buttons.indexOf(document.activeElement as HTMLElement);
  const next = { ArrowDown: (now + 1) % buttons.length, ArrowUp: now - 1, Home: 0, End: -1 }[event.key];
  if (event.key === 'Escape' || event.key === 'Tab') close();
  else if (next !== undefined) buttons.at(next)?.focus();
  else return;
  event.preventDefault();
}

function Items({ groups, close }: { groups: Menu; close(): void }): VNode {
  return (
    <>
      {groups
        .filter((group) => group.length > 0)
        .map((group, place) => [
          place > 0 && <hr key="line" />,
          group.map(({ label, icon, checked, disabled, swatch, run }) => {
            const Icon = checked ? Check : icon;
            return (
              <button
                key={label}
                type="button"
                {...(checked === undefined
                  ? { role: 'menuitem' }
                  : { role: 'menuitemcheckbox', 'aria-checked': checked })}
                disabled={disabled}
                class={swatch && 'swatch'}
                title={swatch && label}
                style={{ backgroundColor: swatch }}
                onClick={() => {
                  close();
                  return run();
                }}
              >
                <span class="menu-icon">{Icon && <Icon size={15} />}</span>
                <span class={swatch ? 'visually-hidden' : 'clipped'}>{label}</span>
              </button>
            );
          }),
        ])}
    </>
  );
}
