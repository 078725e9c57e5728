import type { VNode } from 'preact';
import { compareReadings } from '../../../shared/diff/compare.ts';
import { type PageReading, readSnapshot } from '../../../shared/diff/reading.ts';
import type { Rules } from '../../../shared/diff/rules.ts';
import { count, shorten } from '../../../shared/text/format.ts';
import { cameAndWent, type Passing, type Step } from '../../../shared/watch/came-and-went.ts';
import { loadSnapshot } from '../../storage/watch/snapshots.ts';
import { formatMoment } from '../../ui/time.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { hrefTo } from '../route.ts';

const MOST = 100;

async function passingIn(id: string, times: readonly number[], rules: Rules): Promise<Passing[]> {
  if (times.length < 3) return [];
  const steps: Step[] = [];
  let before: PageReading | undefined;
  for (const at of times) {
    // Additions that went again are among the additions.
    const after = readSnapshot(await loadSnapshot(id, at), { ...rules, additionsOnly: false });
    if (after.missingRegions.length > 0) continue;
    if (before) steps.push({ at, changes: compareReadings(before, after).changes });
    before = after;
  }
  return cameAndWent(steps).filter(({ was }) => was === 'there' || !rules.additionsOnly);
}

interface PassingListProps {
  readonly id: string;
  /** Of the versions compared and all between them. */
  readonly times: readonly number[];
  readonly rules: Rules;
}

/** What happened between two versions and left no trace in the later one. */
export function PassingList({ id, times, rules }: PassingListProps): VNode | null {
  const passing = useLoaded([], () => passingIn(id, times, rules), [id, times.join(), rules]);
  if (!passing?.length) return null;
  return (
    <details class="passing" open>
      <summary>{count(passing.length, 'change')} came and went in between</summary>
      <ul>
        {passing.slice(0, MOST).map(({ text, was, from, until }, index) => (
          <li key={index}>
            {shorten(text, 240)}{' '}
            <a class="hint" href={hrefTo('changes', id, times[times.indexOf(from) - 1] ?? from, from)}>
              {was === 'there' ? 'Came' : 'Went'} {formatMoment(from)}, {was === 'there' ? 'went' : 'came back'}{' '}
              {formatMoment(until)}
            </a>
          </li>
        ))}
        {passing.length > MOST && <li>The timeline has the rest.</li>}
      </ul>
    </details>
  );
}
