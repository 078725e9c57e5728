import type { VNode } from 'preact';
import { formatReading, type Reading } from '../../../shared/watch/price/reading.ts';
import { comparableReadings } from '../../../shared/watch/price/reading-history.ts';
import { WATCHES } from '../../storage/watch/histories.ts';
import { latestReadings } from '../../storage/watch/readings.ts';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { Sparkline } from './sparkline.tsx';

const STEPS = 20;

/** A watch's present number, after a small chart of its last moves. */
export function LatestReading({ id, reading }: { id: string; reading: Reading }): VNode {
  const readings = useLoaded([`${WATCHES}/${id}`], () => latestReadings(id, STEPS)) ?? [];
  const values = comparableReadings(readings).map(({ value }) => value);
  return (
    <span class="latest-reading">
      {values.length > 1 && <Sparkline values={values} label={`From ${values[0]} to ${values.at(-1)}`} />}
      {formatReading(reading)}
    </span>
  );
}
