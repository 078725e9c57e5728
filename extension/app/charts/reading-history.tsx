import './charts.css';
import { Download } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { formatAmount, formatReading } from '../../../shared/watch/price/reading.ts';
import { comparableReadings, type DatedReading, readingsAsCsv } from '../../../shared/watch/price/reading-history.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { WATCHES } from '../../storage/watch/histories.ts';
import { allReadings } from '../../storage/watch/readings.ts';
import { IconButton } from '../../ui/controls/button.tsx';
import { saveFile } from '../../ui/files.ts';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { formatDateTime } from '../../ui/time.tsx';
import { showError } from '../../ui/toast.tsx';

interface ChartProps {
  readonly readings: readonly DatedReading[];
  /** The line runs on to this time. */
  readonly until: number;
  onPoint(reading?: DatedReading): void;
}

function Chart({ readings, until, onPoint }: ChartProps): VNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const last = readings.at(-1);
    const points = last && until > last.at ? [...readings, { ...last, at: until }] : readings;
    const charted = comparableReadings(points);
    const values = new Map(charted.map(({ at, value }) => [at, value]));
    // The chart library is loaded only for the watches that need it.
    const drawn = import('./plot.ts').then(
      ({ drawPlot }) =>
        box.current &&
        drawPlot(box.current, {
          times: points.map(({ at }) => at),
          values: points.map(({ at }) => values.get(at) ?? null),
          format: (value) => formatAmount(value, charted.at(-1)?.currency),
          onPoint: (index) => onPoint(index === undefined ? undefined : (readings[index] ?? last)),
        }),
    );
    drawn.catch(showError);
    return () => void drawn.then((remove) => remove?.());
  }, [readings, until]);
  return <div ref={box} class="plot" role="img" aria-label="Chart of the history" />;
}

function Figure({ name, text, at }: { name: string; text: string; at: number }): VNode {
  return (
    <div>
      <dt class="hint" title={formatDateTime(at)}>
        {name}, {new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' })}
      </dt>
      <dd>{text}</dd>
    </div>
  );
}

/** The whole history of a watched number. `movement` is the summary of the change that is being shown. */
export function ReadingHistory({ row, movement }: { row: WatchRow; movement?: string }): VNode | null {
  const { id, watch, state } = row;
  const readings = useLoaded([`${WATCHES}/${id}`], () => allReadings(id));
  const [pointed, setPointed] = useState<DatedReading>();
  const byValue = useMemo(() => comparableReadings(readings ?? []).sort((a, b) => a.value - b.value), [readings]);
  const [lowest, highest] = [byValue[0], byValue.at(-1)];
  const shown = pointed ?? readings?.at(-1);
  if (!readings || !shown) return null;
  const save = (): void => saveFile(`${watch.name.slice(0, 80)}.csv`, readingsAsCsv(readings));
  return (
    <section class="reading-history" aria-label="History of the number">
      <div class="row">
        <h2>{movement ?? 'History'}</h2>
        <dl>
          <Figure name={pointed ? 'Then' : 'Latest'} text={formatReading(shown)} at={shown.at} />
          {lowest && <Figure name="Lowest" text={formatAmount(lowest.value, lowest.currency)} at={lowest.at} />}
          {highest && <Figure name="Highest" text={formatAmount(highest.value, highest.currency)} at={highest.at} />}
        </dl>
        <IconButton icon={Download} label="Export CSV" onClick={save} />
      </div>
      {lowest && readings.length > 1 && (
        <Chart readings={readings} until={state.failure?.since ?? state.checkedAt ?? 0} onPoint={setPointed} />
      )}
    </section>
  );
}
