import { signal } from '@preact/signals';
import { Bookmark, Copy, ExternalLink, FileText, type LucideIcon, Radar, Shapes } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { isWebUrl } from '../../../../shared/net/address.ts';
import { type Find, nameOf } from '../../../../shared/stash/stash.ts';
import { shorten } from '../../../../shared/text/format.ts';
import { addToStash } from '../../../storage/stashes.ts';
import { followDrag } from '../../../ui/drag.ts';
import { type Menu, type MenuItem, openMenu } from '../../../ui/menu.tsx';
import { toast } from '../../../ui/toast.tsx';
import { sayAdded } from '../../stashes/actions.ts';
import { watchAndMirror } from '../../stashes/hand-over.ts';
import { crawlFrom, siteMap } from '../crawler/session.ts';
import { stashOf } from '../panes/known-stashes.ts';
import { arrangement, changeWindow, type DeskWindow, openWindow, raise, type WindowFunction } from './arrangement.ts';

/** What each Extract or Dismantle window was given, by the window's id. */
export const subjects = signal<Readonly<Record<string, Find>>>({});

interface Receiver {
  readonly label: string;
  readonly icon: LucideIcon;
  receive(window: DeskWindow, circle: Find): unknown;
}

function show({ id }: DeskWindow, circle: Find): void {
  subjects.value = { ...subjects.value, [id]: { ...circle } };
}

async function stash(window: DeskWindow, circle: Find): Promise<void> {
  const known = siteMap.value.find(circle.url);
  const find =
    known?.state === 'read'
      ? { ...circle, title: circle.title || known.title, links: siteMap.value.linksOf(known) }
      : circle;
  const added = await addToStash({ id: stashOf(window)?.id, name: URL.parse(circle.url)?.hostname ?? '' }, [find]);
  changeWindow(window.id, { stash: added.stash.id });
  if (added.urls.length === 0) sayAdded(added);
}

const RECEIVERS: Partial<Record<WindowFunction, Receiver>> = {
  Extract: { label: 'Extract its text', icon: FileText, receive: show },
  Dismantle: { label: 'Dismantle it', icon: Shapes, receive: show },
  Stash: { label: 'Stash it', icon: Bookmark, receive: stash },
  Crawler: { label: 'Crawl from here', icon: Radar, receive: (_window, { url }) => crawlFrom(url) },
};

function receiverOf(does: WindowFunction | undefined, { url }: Find): Receiver | undefined {
  return does && (does === 'Stash' || isWebUrl(url)) ? RECEIVERS[does] : undefined;
}

/** An item for each window that the circle could be dragged to. One that is not open is opened. */
function sendItems(circle: Find): MenuItem[] {
  return (Object.keys(RECEIVERS) as WindowFunction[]).flatMap((does) => {
    const receiver = receiverOf(does, circle);
    if (!receiver) return [];
    const open = arrangement.value.windows.filter((window) => window.does === does);
    return (open.length > 0 ? open : [undefined]).map((window, index) => ({
      label:
        open.length > 1
          ? `${receiver.label}: ${(window && stashOf(window)?.name) ?? `window ${index + 1}`}`
          : receiver.label,
      icon: receiver.icon,
      run(): unknown {
        if (window) raise(window);
        return receiver.receive(window ?? openWindow(does), circle);
      },
    }));
  });
}

export function openCircleMenu(event: Event, circle: Find, more: Menu = []): void {
  const copy = (): Promise<void> => navigator.clipboard.writeText(circle.url).then(() => toast('Copied the address.'));
  openMenu(event, nameOf(circle), [
    [
      { label: 'Open in a new tab', icon: ExternalLink, run: () => open(circle.url, '_blank', 'noreferrer') },
      { label: 'Copy the address', icon: Copy, run: copy },
    ],
    sendItems(circle),
    watchAndMirror([circle]),
    ...more,
  ]);
}

/** Carries a circle to another window. `click` is called if it is released where it was. */
export function dragCircle(press: PointerEvent, circle: Find, click?: () => unknown): void {
  const home = (press.target as Element).closest('[data-window]');
  const ghost = Object.assign(document.createElement('div'), {
    className: 'carried',
    textContent: shorten(nameOf(circle), 40),
  });
  let over: { frame: HTMLElement; window: DeskWindow; receiver: Receiver } | undefined;
  function end(): void {
    ghost.remove();
    over?.frame.removeAttribute('data-welcoming');
  }
  followDrag(press, {
    click,
    cancel: end,
    move({ clientX, clientY }): void {
      if (!ghost.isConnected) document.body.append(ghost);
      ghost.style.translate = `${clientX}px ${clientY}px`;
      const frame = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('[data-window]');
      const window = arrangement.value.windows.find(({ id }) => id === frame?.dataset.window);
      const receiver = receiverOf(window?.does, circle);
      over?.frame.removeAttribute('data-welcoming');
      over = frame && frame !== home && window && receiver ? { frame, window, receiver } : undefined;
      over?.frame.setAttribute('data-welcoming', '');
    },
    drop(): unknown {
      end();
      return over?.receiver.receive(over.window, circle);
    },
  });
}

interface CircleProps {
  readonly circle: Find;
  readonly chosen: boolean;
  readonly more?: Menu;
  readonly children?: ComponentChildren;
  onChoose(): void;
}

/** A circle outside the map. A click chooses it, and Enter or a right-click opens its menu. */
export function Circle({ circle, chosen, more, children, onChoose }: CircleProps): VNode {
  return (
    <button
      type="button"
      class="circle"
      title={circle.url}
      aria-label={children ? undefined : nameOf(circle)}
      aria-haspopup="menu"
      aria-current={chosen || undefined}
      onFocus={onChoose}
      onPointerDown={(press) => dragCircle(press, circle, onChoose)}
      onClick={(event) => event.detail !== 1 && openCircleMenu(event, circle, more)}
      onContextMenu={(event) => openCircleMenu(event, circle, more)}
    >
      {children}
    </button>
  );
}

/** The address of the chosen circle, for the top left of a window. */
export function Address({ circle }: { circle: Find }): VNode {
  return (
    <button
      type="button"
      class="address"
      aria-haspopup="menu"
      title={circle.url}
      onPointerDown={(press) => dragCircle(press, circle)}
      onClick={(event) => openCircleMenu(event, circle)}
      onContextMenu={(event) => openCircleMenu(event, circle)}
    >
      {/* Cut at the start, since the end tells one page from another. */}
      <span class="clipped" dir="rtl">
        <span dir="ltr">{circle.url}</span>
      </span>
    </button>
  );
}
