import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Captures } from '../../../../shared/pluck/check/captures.ts';
import type { RegexMatch } from '../../../../shared/regex/matcher.ts';
import { fieldHue } from './field-hue.ts';

const LINE_PX = 19;
const CHARACTER_PX = 7.6;
const MARGIN_LINES = 10;

/** Where each line starts, with long ones wrapped, and then the end. */
function lineStarts(source: string, width: number): number[] {
  const starts = [0];
  for (let at = 0, lineEnd = -1; at < source.length; starts.push(at)) {
    if (lineEnd <= at) lineEnd = source.indexOf('\n', at) + 1 || source.length;
    at = lineEnd - at <= width + 1 ? lineEnd : at + width + Number((source.codePointAt(at + width - 1) ?? 0) > 0xffff);
  }
  return starts;
}

/** For each character from `from` on: 0 outside the matches, 1 in one, and 2 and up in a field. */
function markKinds(rows: readonly RegexMatch[], from: number, to: number): Uint8Array {
  const kinds = new Uint8Array(to - from);
  for (const row of rows) {
    for (let at = 0; at < row.length; at += 2) {
      const [start = -1, end = -1] = [row[at], row[at + 1]];
      if (end > from && start < to) kinds.fill(at / 2 + 1, Math.max(0, start - from), end - from);
    }
  }
  return kinds;
}

const firstFieldOf = (row: RegexMatch): number => row.find((offset, at) => at >= 2 && offset >= 0) ?? row[0] ?? 0;

interface SourcePaneProps {
  readonly source: string;
  readonly captures: Captures;
  readonly scrollTarget?: { readonly row: RegexMatch };
}

/** Draws only the lines in view, so that a page of any size keeps up with typing. */
export function SourcePane({ source, captures: { fields, rows }, scrollTarget }: SourcePaneProps): VNode {
  const pane = useRef<HTMLElement>(null);
  const [view, setView] = useState({ top: 0, height: 0, width: 100 });
  const starts = useMemo(() => lineStarts(source, view.width), [source, view.width]);
  const first = Math.max(0, Math.floor(view.top / LINE_PX) - MARGIN_LINES);
  const last = Math.min(starts.length - 1, Math.ceil((view.top + view.height) / LINE_PX) + MARGIN_LINES);
  const [from = 0, to = 0] = [starts[Math.min(first, last)], starts[last]];

  function measure(): void {
    const { scrollTop = 0, clientHeight = 0, clientWidth = 0 } = pane.current ?? {};
    setView({
      top: scrollTop,
      height: clientHeight,
      width: Math.max(20, Math.floor((clientWidth - 28) / CHARACTER_PX)),
    });
  }
  function reveal(row: RegexMatch): void {
    const offset = firstFieldOf(row);
    pane.current?.scrollTo(0, (starts.findLastIndex((start) => start <= offset) - 5) * LINE_PX);
    measure();
  }
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    observer.observe(pane.current as Element);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    const [top = 0, bottom = 0] = [view.top, view.top + view.height].map(
      (y) => starts[Math.floor(y / LINE_PX)] ?? source.length,
    );
    const isInView = rows.some((row) => firstFieldOf(row) >= top && firstFieldOf(row) < bottom);
    if (rows[0] && view.height > 0 && !isInView) reveal(rows[0]);
  }, [rows, view.height]);
  useLayoutEffect(() => scrollTarget && reveal(scrollTarget.row), [scrollTarget]);

  const kinds = markKinds(rows, from, to);
  const lines = starts.slice(first, last).map((start, index) => {
    const end = starts[first + index + 1] ?? start;
    const pieces = [];
    for (let at = start, next = at; at < end; at = next) {
      const kind = kinds[at - from] ?? 0;
      while (next < end && kinds[next - from] === kind) next++;
      const text = source.slice(at, next).replace(/[\r\n]/g, '');
      const field = fields[kind - 2];
      const hue = field && { '--hue': fieldHue(fields, field) };
      pieces.push(
        kind === 0 ? (
          text
        ) : (
          <mark key={at} title={field} style={hue}>
            {text}
          </mark>
        ),
      );
    }
    return <div key={start}>{pieces}</div>;
  });

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
    <section ref={pane} class="builder-pane source" aria-label="Source" tabIndex={0} onScroll={measure}>
      <div
        style={{
          height: `${starts.length * LINE_PX}px`,
          paddingTop: `${first * LINE_PX}px`,
          lineHeight: `${LINE_PX}px`,
        }}
      >
        {lines}
      </div>
    </section>
  );
}
