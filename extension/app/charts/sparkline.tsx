import './charts.css';
import type { VNode } from 'preact';

const [WIDTH, HEIGHT] = [64, 20];

/** Steps of equal width, so that a move of a minute ago shows as clearly as one of last month. */
function stepsThrough(values: readonly number[]): string {
  const [lowest, highest] = [Math.min(...values), Math.max(...values)];
  const heightOf = (value: number): number => (highest > lowest ? (highest - value) / (highest - lowest) : 0.5);
  const steps = values.map((value, index) => {
    const y = (1 + heightOf(value) * (HEIGHT - 2)).toFixed(1);
    return `${index === 0 ? 'M0 ' : 'V'}${y}H${(((index + 1) * WIDTH) / values.length).toFixed(1)}`;
  });
  return steps.join('');
}

/** One SVG path, since a list may show thousands. */
export function Sparkline({ values, label }: { values: readonly number[]; label: string }): VNode {
  return (
    <svg class="sparkline" width={WIDTH} height={HEIGHT} role="img" aria-label={label}>
      <path d={stepsThrough(values)} />
    </svg>
  );
}
