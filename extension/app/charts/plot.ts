import 'uplot/dist/uPlot.min.css';
import UPlot from 'uplot';
import { DAY, HOUR, MINUTE } from '../../../shared/text/duration.ts';

interface PlotData {
  /** In milliseconds, rising. */
  readonly times: number[];
  /** Null leaves a gap. */
  readonly values: (number | null)[];
  format(value: number): string;
  /** Gets the index of the value that held at the pointer's time, or undefined when the pointer leaves. */
  onPoint(index?: number): void;
}

const FONT = '12px system-ui, sans-serif';

/** In the user's own way of writing dates, and as exact as the `step` between two ticks needs. */
function timeLabels(ticks: number[], step: number): string[] {
  const day = { month: 'short', day: 'numeric' } as const;
  const time = { hour: 'numeric', minute: '2-digit', second: step < MINUTE ? '2-digit' : undefined } as const;
  const parts =
    step >= 28 * DAY
      ? ({ year: 'numeric', month: 'short' } as const)
      : step >= DAY
        ? day
        : step >= HOUR
          ? { ...day, ...time }
          : time;
  return ticks.map(new Intl.DateTimeFormat(undefined, parts).format);
}

/** Draws a step chart that fills `box`, until the returned function is called. Dragging zooms in. */
export function drawPlot(box: HTMLElement, { times, values, format, onPoint }: PlotData): () => void {
  // A canvas cannot use the theme's variables, so charts.css puts them in properties that the browser resolves.
  const color = (property: 'color' | 'borderTopColor' | 'caretColor') => (): string => getComputedStyle(box)[property];
  const grid = { stroke: color('borderTopColor'), width: 1 };
  const axis: UPlot.Axis = { stroke: color('color'), font: FONT, grid, ticks: { show: false } };
  const size = (): { width: number; height: number } => ({ width: box.clientWidth, height: box.clientHeight });
  const options: UPlot.Options = {
    ...size(),
    ms: 1,
    padding: [8, 24, 0, 0],
    legend: { show: false },
    cursor: {
      y: false,
      dataIdx: (_plot, _series, nearest, time) => ((times[nearest] ?? 0) > time ? Math.max(0, nearest - 1) : nearest),
    },
    axes: [
      {
        ...axis,
        size: 30,
        space: 120,
        grid: { show: false },
        values: (_plot, ticks, _axis, _space, step) => timeLabels(ticks, step),
      },
      {
        ...axis,
        space: 24,
        values: (_plot, ticks) => ticks.map(format),
        size: (_plot, labels) => 16 + 7.5 * Math.max(3, ...(labels ?? []).map(({ length }) => length)),
      },
    ],
    series: [{}, { stroke: color('caretColor'), width: 2, paths: UPlot.paths.stepped?.({ align: 1 }) }],
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idxs?.[1] ?? undefined)] },
  };
  const plot = new UPlot(options, [times, values], box);
  const resizes = new ResizeObserver(() => plot.setSize(size()));
  resizes.observe(box);
  const scheme = matchMedia('(prefers-color-scheme: dark)');
  scheme.onchange = () => plot.redraw();
  return () => {
    scheme.onchange = null;
    resizes.disconnect();
    plot.destroy();
  };
}
