import './workspace/workspace.css';
import './panes/panes.css';
import { LayoutDashboard, Megaphone, Palette, Plus } from 'lucide-preact';
import type { ComponentType, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Button } from '../../ui/controls/button.tsx';
import { openMenu } from '../../ui/controls/menu.tsx';
import { followDrag } from '../../ui/drag.ts';
import { hrefTo, type ScreenProps } from '../route.ts';
import { crawlFrom, shout } from './crawl/session.ts';
import { MapPane } from './map/pane.tsx';
import { CrawlerPane } from './panes/crawler.tsx';
import { DismantlePane } from './panes/dismantle.tsx';
import { ExtractPane } from './panes/extract.tsx';
import { StashPane } from './panes/stash.tsx';
import { StreamPane } from './panes/stream.tsx';
import { boxFromCorners, styleOf } from './workspace/box.ts';
import { focusNext, functionItems, type PaneProps, WindowFrame } from './workspace/frame.tsx';
import {
  COLORS,
  changeWorkspace,
  openWindow,
  PANE_KINDS,
  resetWindows,
  type WindowBox,
  type WindowFunction,
  workspace,
} from './workspace/windows.ts';

const PANES: Record<WindowFunction, ComponentType<PaneProps>> = {
  Crawler: CrawlerPane,
  Map: MapPane,
  Dismantle: DismantlePane,
  Stash: StashPane,
  'HTML Stream': StreamPane,
  Extract: ExtractPane,
};

function BlankPane({ window }: PaneProps): VNode {
  return (
    <WindowFrame window={window}>
      <div class="pane-hint stack">
        <p>Right-click to give this window a function, or pick one.</p>
        <div class="row">
          {functionItems(window).map(({ label, run }) => (
            <Button key={label} label={label} onClick={run} />
          ))}
        </div>
      </div>
    </WindowFrame>
  );
}

function addWindow(does?: WindowFunction, box?: WindowBox): void {
  focusNext.id = openWindow(does, box).id;
}

function showColorStrip(event: Event): void {
  const squares = Object.entries(COLORS).map(([label, color]) => ({
    label,
    swatch: color,
    checked: color === workspace.value.color,
    run: () => changeWorkspace({ color }),
  }));
  openMenu(event, 'Colour strip', [squares]);
}

function Shout(): VNode {
  return (
    <p class="shout" role="status" title={shout.value}>
      {shout.value ? <Megaphone size={15} aria-label="Shout" /> : undefined}
      <span class={shout.value ? 'clipped' : 'clipped muted'}>
        {shout.value || 'Drag on the background to draw a window.'}
      </span>
    </p>
  );
}

/** A route of `stalker/URL` starts a crawl there. */
export function Screen({ path: [start] }: ScreenProps): VNode {
  const { color, windows } = workspace.value;
  const area = useRef<HTMLDivElement>(null);
  const [newBox, setNewBox] = useState<WindowBox>();
  useEffect(() => {
    if (!start) return;
    location.replace(hrefTo('stalker'));
    void crawlFrom(start);
  }, [start]);

  const onBackground = ({ target }: Event): boolean => !(target as Element).closest('.window, button');
  function draw(press: PointerEvent): void {
    if (!onBackground(press) || !area.current || press.pointerType === 'touch') return;
    const { x, y, width, height } = area.current.getBoundingClientRect();
    const shares = ({ clientX, clientY }: PointerEvent): [number, number] => [
      (clientX - x) / width,
      (clientY - y) / height,
    ];
    const boxTo = (event: PointerEvent): WindowBox => boxFromCorners(...shares(press), ...shares(event));
    followDrag(press, {
      move: (event) => setNewBox(boxTo(event)),
      cancel: () => setNewBox(undefined),
      drop(event): void {
        setNewBox(undefined);
        addWindow(undefined, boxTo(event));
      },
    });
  }

  const newWindows = PANE_KINDS.map((label) => ({ label, run: () => addWindow(label) }));
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the buttons in the header do the same
    <div
      class="stalker"
      style={{ '--workspace-color': color }}
      onPointerDown={draw}
      onContextMenu={(event) => onBackground(event) && showColorStrip(event)}
    >
      <header class="row">
        <h1 class="visually-hidden">Stalker</h1>
        <Shout />
        <Button
          icon={Plus}
          iconSize={15}
          label="New window"
          class="quiet"
          aria-haspopup="menu"
          onClick={(event) => openMenu(event, 'New window', [newWindows])}
        />
        <Button
          icon={Palette}
          iconSize={15}
          label="Colour"
          class="quiet"
          aria-haspopup="menu"
          onClick={showColorStrip}
        />
        <Button icon={LayoutDashboard} iconSize={15} label="Reset layout" class="quiet" onClick={resetWindows} />
      </header>
      <div ref={area} class="workspace">
        {windows.map((window) => {
          const Pane = window.does ? PANES[window.does] : BlankPane;
          return <Pane key={window.id} window={window} />;
        })}
        {newBox && <div class="new-window" style={styleOf(newBox)} />}
      </div>
    </div>
  );
}
