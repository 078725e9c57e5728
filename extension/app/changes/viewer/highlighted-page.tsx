import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { HighlightColor } from '../../../../shared/diff/change.ts';
import type { Comparison } from '../../../../shared/diff/compare.ts';
import { type HighlightOptions, highlightPage } from '../../../../shared/diff/show/highlight.ts';
import type { KeptSheets } from '../../../ui/kept-sheets.ts';
import { PageFrame } from '../../../ui/page-frame.tsx';
import type { ChangeMenuRequest } from './change-menu.ts';
import { makeSingleTabStop, removeTabStops } from './frame-keys.ts';
import {
  changeAt,
  findHighlights,
  type HighlightElements,
  highlightsOf,
  reveal,
  type ScrollbarTick,
  setHighlightColor,
  syncScroll,
  ticksOf,
  uncover,
} from './highlights.ts';

/** Each move is a new object, so that going to the current change scrolls back to it. */
export interface ChangePosition {
  readonly index: number;
}

interface HighlightedPageProps {
  readonly comparison: Comparison;
  readonly url: string;
  readonly sheets: KeptSheets;
  readonly side: NonNullable<HighlightOptions['side']>;
  readonly caption?: string;
  readonly color: HighlightColor;
  readonly showsRemoved: boolean;
  readonly position: ChangePosition;
  onMove(index: number): void;
  /** A highlight was clicked. */
  onMenu(request: ChangeMenuRequest): void;
  onShown?(shown: boolean): void;
}

/** The page in its own styles with the changes highlighted, and marks for them along the scrollbar. */
export function HighlightedPage(props: HighlightedPageProps): VNode {
  const { comparison, url, sheets, side, caption, color, showsRemoved, position, onMove } = props;
  const html = useMemo(() => highlightPage(comparison, { side }), [comparison, side]);
  const [shown, setShown] = useState<{ page: Document; marks: HighlightElements; complete(): void }>();
  const [ticks, setTicks] = useState<readonly ScrollbarTick[]>([]);
  const [completed, setCompleted] = useState<string>();
  const latest = useRef({ props, scrolled: 0, touched: false });
  latest.current.props = props;

  function onReady(page: Document, complete: () => void): void {
    page.addEventListener('scroll', () => {
      latest.current.scrolled = page.scrollingElement?.scrollTop ?? 0;
      syncScroll(page);
    });
    for (const type of ['wheel', 'pointerdown', 'keydown']) {
      page.addEventListener(type, () => Object.assign(latest.current, { touched: true }), { passive: true });
    }
    makeSingleTabStop(page);
    page.addEventListener('click', (event) => {
      const target = event.target as Element;
      const index = changeAt(target);
      if (index === undefined) return;
      event.preventDefault();
      const { left = 0, top = 0, width = 1 } = page.defaultView?.frameElement?.getBoundingClientRect() ?? {};
      const scale = width / (page.defaultView?.innerWidth || 1);
      const at = [left + event.clientX * scale, top + event.clientY * scale + 12] as const;
      latest.current.props.onMenu({ index, at, link: target.closest('a')?.href });
    });
    const marks = findHighlights(page);
    setHighlightColor(page, latest.current.props.color);
    if (latest.current.scrolled) {
      complete();
      page.scrollingElement?.scrollTo({ top: latest.current.scrolled, behavior: 'instant' });
    }
    setShown({ page, marks, complete });
  }

  function onComplete(page: Document): void {
    // A cookie dialog is often the last thing in the source.
    uncover(page);
    setCompleted(html);
  }

  // At first, a long page has the surroundings of one change only.
  useLayoutEffect(() => shown?.complete(), [position.index]);

  useLayoutEffect(() => shown && setHighlightColor(shown.page, color), [color]);

  useLayoutEffect(() => {
    if (!shown) return;
    const { page, marks } = shown;
    page.documentElement.classList.toggle('sitewake-hide-removed', side === 'both' && !showsRemoved);
    function show(): void {
      const visible = reveal(page, marks, position.index);
      latest.current.props.onShown?.(visible);
    }
    show();
    // Styles and images arrive later and move everything.
    const observer = new ResizeObserver(() => latest.current.touched || show());
    observer.observe(page.documentElement);
    return () => observer.disconnect();
  }, [shown, position, showsRemoved]);

  useLayoutEffect(() => {
    if (!shown) return;
    setTicks(ticksOf(shown.page, shown.marks));
    const observer = new ResizeObserver(() => setTicks(ticksOf(shown.page, shown.marks)));
    for (const element of [shown.page.documentElement, shown.page.body]) if (element) observer.observe(element);
    return () => observer.disconnect();
  }, [shown, showsRemoved]);

  return (
    <div class="highlighted-page" aria-busy={completed !== html || undefined}>
      {caption && <p class="hint clipped">{caption}</p>}
      <PageFrame
        html={html}
        url={url}
        sheets={sheets}
        title={caption ?? 'The page with its changes'}
        inView={highlightsOf(position.index)}
        needed={highlightsOf()}
        onReady={onReady}
        onPart={removeTabStops}
        onComplete={onComplete}
      />
      <div class="scroll-marks" aria-hidden="true">
        {ticks.map(({ index, place, removed }) => (
          <button
            key={index}
            type="button"
            tabIndex={-1}
            title={`Change ${index + 1}`}
            class={`${removed ? 'removed' : ''} ${index === position.index ? 'current' : ''}`}
            style={{ top: `calc(${place} * (100% - 6px))` }}
            onClick={() => onMove(index)}
          />
        ))}
      </div>
    </div>
  );
}
