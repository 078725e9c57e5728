import { signal } from '@preact/signals';
import { Bookmark, Code, Copy, ExternalLink, FileText, type LucideIcon, Radar, Shapes } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import type { MapPage } from '../../../../shared/map/site-map.ts';
import { isWebUrl } from '../../../../shared/net/address.ts';
import { displayName, type LinkToStash } from '../../../../shared/stash/stash.ts';
import { shorten } from '../../../../shared/text/format.ts';
import { addToStash } from '../../../storage/stashes.ts';
import { type Menu, type MenuItem, openMenu } from '../../../ui/controls/menu.tsx';
import { followDrag } from '../../../ui/drag.ts';
import { toast } from '../../../ui/toast.tsx';
import { toastAdded } from '../../stashes/actions.ts';
import { watchAndMirror } from '../../stashes/watch-and-mirror.ts';
import { crawlFrom, siteMap } from '../crawl/session.ts';
import {
  changeWindow,
  openWindow,
  raise,
  type StalkerWindow,
  type WindowFunction,
  workspace,
} from '../workspace/windows.ts';
import { stashOf } from './known-stashes.ts';

/** What each Extract, Dismantle or HTML Stream window was given, by the window's id. */
export const droppedLinks = signal<Readonly<Record<string, LinkToStash | undefined>>>({});

/** A map page's `links` are indexes, where a circle's are addresses, so they are left behind. */
export function circleOf({ url, title }: MapPage): LinkToStash {
  return { url, title };
}

interface DropTarget {
  readonly label: string;
  readonly icon: LucideIcon;
  receive(window: StalkerWindow, circle: LinkToStash): unknown;
}

/** The link is copied, so that dropping it again reads the page again. */
export function showInWindow({ id }: Pick<StalkerWindow, 'id'>, circle: LinkToStash | undefined): void {
  droppedLinks.value = { ...droppedLinks.value, [id]: circle && { ...circle } };
}

async function stash(window: StalkerWindow, circle: LinkToStash): Promise<void> {
  const known = siteMap.value.find(circle.url);
  const newLink =
    known?.state === 'read'
      ? { ...circle, title: circle.title || known.title, links: siteMap.value.linksOf(known) }
      : circle;
  const added = await addToStash({ id: stashOf(window)?.id, name: URL.parse(circle.url)?.hostname ?? '' }, [newLink]);
  changeWindow(window.id, { stash: added.stash.id });
  if (added.urls.length === 0) toastAdded(added);
}

const DROP_TARGETS: Partial<Record<WindowFunction, DropTarget>> = {
  Extract: { label: 'Extract its text', icon: FileText, receive: showInWindow },
  Dismantle: { label: 'Dismantle it', icon: Shapes, receive: showInWindow },
  'HTML Stream': { label: 'Show its source', icon: Code, receive: showInWindow },
  Stash: { label: 'Stash it', icon: Bookmark, receive: stash },
  Crawler: { label: 'Crawl from here', icon: Radar, receive: (_window, { url }) => crawlFrom(url) },
};

function dropTargetOf(does: WindowFunction | undefined, { url }: LinkToStash): DropTarget | undefined {
  return does && (does === 'Stash' || isWebUrl(url)) ? DROP_TARGETS[does] : undefined;
}

/** An item for each window that the circle could be dragged to. One that is not open is opened. */
function sendItems(circle: LinkToStash): MenuItem[] {
  return (Object.keys(DROP_TARGETS) as WindowFunction[]).flatMap((does) => {
    const target = dropTargetOf(does, circle);
    if (!target) return [];
    const open = workspace.value.windows.filter((window) => window.does === does);
    return (open.length > 0 ? open : [undefined]).map((window, index) => ({
      label:
        open.length > 1
          ? `${target.label}: ${(window && stashOf(window)?.name) ?? `window ${index + 1}`}`
          : target.label,
      icon: target.icon,
      run(): unknown {
        if (window) raise(window);
        return target.receive(window ?? openWindow(does), circle);
      },
    }));
  });
}

export function openCircleMenu(event: Event, circle: LinkToStash, more: Menu = []): void {
  const copy = (): Promise<void> => navigator.clipboard.writeText(circle.url).then(() => toast('Copied the address.'));
  openMenu(event, displayName(circle), [
    [
      { label: 'Open in a new tab', icon: ExternalLink, run: () => open(circle.url, '_blank', 'noreferrer') },
      { label: 'Copy the address', icon: Copy, run: copy },
    ],
    sendItems(circle),
    watchAndMirror([circle]),
    ...more,
  ]);
}

/** Drags a circle to another window. `click` is called if it is released where it was. */
export function dragCircle(press: PointerEvent, circle: LinkToStash, click?: () => unknown): void {
  const home = (press.target as Element).closest('[data-window]');
  const ghost = Object.assign(document.createElement('div'), {
    className: 'drag-image',
    textContent: shorten(displayName(circle), 40),
  });
  let over: { frame: HTMLElement; window: StalkerWindow; target: DropTarget } | undefined;
  function end(): void {
    ghost.remove();
    over?.frame.removeAttribute('data-drop-target');
  }
  followDrag(press, {
    click,
    cancel: end,
    scrolls: true,
    move({ clientX, clientY }): void {
      if (!ghost.isConnected) document.body.append(ghost);
      ghost.style.translate = `${clientX}px ${clientY}px`;
      const frame = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('[data-window]');
      const window = workspace.value.windows.find(({ id }) => id === frame?.dataset.window);
      const target = dropTargetOf(window?.does, circle);
      over?.frame.removeAttribute('data-drop-target');
      over = frame && frame !== home && window && target ? { frame, window, target } : undefined;
      over?.frame.setAttribute('data-drop-target', '');
    },
    drop(): unknown {
      end();
      return over?.target.receive(over.window, circle);
    },
  });
}

interface CircleProps {
  readonly circle: LinkToStash;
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
      class="circle bare"
      title={circle.url}
      aria-label={children ? undefined : displayName(circle)}
      aria-haspopup="menu"
      aria-current={chosen || undefined}
      data-repeats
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
export function CircleAddress({ circle }: { circle: LinkToStash }): VNode {
  return (
    <button
      type="button"
      class="address bare"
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
