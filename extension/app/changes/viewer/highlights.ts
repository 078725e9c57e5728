import type { HighlightColor } from '../../../../shared/diff/change.ts';
import { highlightStyle } from '../../../../shared/diff/show/highlight-style.ts';
import { groupsByKey } from '../../../../shared/group-by.ts';
import { hideOverlays } from './overlays.ts';

/** The highlights of each change in a shown page, by the change's index. */
export type HighlightElements = ReadonlyMap<number, readonly Element[]>;

const CHANGE = 'data-sitewake-change';
const CURRENT = 'data-sitewake-current';

/** A selector for the highlights of one change, or of all. */
export const highlightsOf = (index?: number): string =>
  index === undefined ? `[${CHANGE}]` : `[${CHANGE}="${index}"]`;

/** Many pages hide themselves until a script has run. */
const STYLE = `
  html, body { visibility: visible !important; opacity: 1 !important; scroll-behavior: auto !important }
  [${CHANGE}] { cursor: pointer }
  :is(ins, del)[${CURRENT}] { outline: 2px solid #f08c00 !important; outline-offset: 2px }`;

/** Gives the highlights their colour, without loading the page again. */
export function setHighlightColor(page: Document, color: HighlightColor): void {
  const style = page.querySelector(':root > style') ?? page.documentElement.appendChild(page.createElement('style'));
  style.textContent = highlightStyle(color) + STYLE;
}

export function changeAt(element: Element): number | undefined {
  const index = element.closest(`[${CHANGE}]`)?.getAttribute(CHANGE);
  return index ? Number(index) : undefined;
}

/** Also opens each `<details>` that hides a highlight. */
export function findHighlights(page: Document): HighlightElements {
  for (const fold of page.querySelectorAll<HTMLDetailsElement>(`details:has([${CHANGE}])`)) {
    fold.removeAttribute('name');
    fold.open = true;
  }
  return groupsByKey([...page.querySelectorAll(`[${CHANGE}]`)], changeAt) as HighlightElements;
}

function visibleHighlight(marks: HighlightElements, index: number): Element | undefined {
  return marks.get(index)?.find((element) => element.getClientRects().length > 0);
}

/** Hides what lies over the highlights, if there are any. */
export function uncover(page: Document): void {
  if (page.querySelector(highlightsOf())) hideOverlays(page, highlightsOf());
}

/** Outlines a change and brings it into view. False when the page does not show it. */
export function reveal(page: Document, marks: HighlightElements, index: number): boolean {
  for (const element of page.querySelectorAll(`[${CURRENT}]`)) element.removeAttribute(CURRENT);
  // Tab visits the links of the current change alone.
  for (const link of page.querySelectorAll('a[tabindex="0"]')) link.setAttribute('tabindex', '-1');
  const all = marks.get(index) ?? [];
  for (const element of all) element.closest('a[href]')?.setAttribute('tabindex', '0');
  const added = all.filter(({ localName }) => localName === 'ins');
  for (const element of added.length > 0 ? added : all) element.setAttribute(CURRENT, '');
  uncover(page);
  const mark = visibleHighlight(marks, index);
  // Side by side, a change may be missing from one side. That side then scrolls to the change before it.
  const near = mark ?? marks.get([...marks.keys()].findLast((other) => other < index) ?? -1)?.at(-1);
  const { top = 0, bottom = 0 } = near?.getBoundingClientRect() ?? {};
  const height = page.defaultView?.innerHeight ?? 0;
  const inView = top > height / 8 && bottom < height - height / 8;
  const isTall = bottom - top > height * 0.75;
  near?.scrollIntoView({ block: isTall ? 'start' : inView ? 'nearest' : 'center', inline: 'nearest' });
  // A change that fills the window is read from its start, which must clear the site's fixed header.
  if (isTall) page.defaultView?.scrollBy(0, -height / 5);
  return mark !== undefined;
}

export interface ScrollbarTick {
  readonly index: number;
  /** How far down the page, from 0 to 1. */
  readonly place: number;
  readonly removed: boolean;
}

const TICKS = 200;

/** Changes that are closer than a scrollbar can show share a tick. */
export function ticksOf(page: Document, marks: HighlightElements): ScrollbarTick[] {
  const { scrollHeight, scrollTop } = page.scrollingElement ?? page.documentElement;
  const ticks = new Map<number, ScrollbarTick>();
  for (const [index, elements] of marks) {
    const mark = visibleHighlight(marks, index);
    if (!mark) continue;
    const place = Math.min(1, Math.max(0, (mark.getBoundingClientRect().top + scrollTop) / scrollHeight));
    const slot = Math.round(place * TICKS);
    if (!ticks.has(slot))
      ticks.set(slot, { index, place, removed: elements.every((each) => each.localName === 'del') });
  }
  return [...ticks.values()];
}

/** Side by side, scrolls the other page to match the one under the pointer. */
export function syncScroll(page: Document): void {
  const frame = page.defaultView?.frameElement;
  const room = ({ scrollHeight, clientHeight }: Element): number => Math.max(1, scrollHeight - clientHeight);
  if (!page.scrollingElement || !frame?.matches(':hover')) return;
  const share = page.scrollingElement.scrollTop / room(page.scrollingElement);
  for (const other of document.querySelectorAll('iframe')) {
    const scroller = other !== frame && other.contentDocument?.scrollingElement;
    if (scroller) scroller.scrollTop = share * room(scroller);
  }
}
