import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import type { Rules } from '../../../shared/diff/rules.ts';
import { count, shorten } from '../../../shared/text/format.ts';
import { cameAndWent, type Passing } from '../../../shared/watch/came-and-went.ts';
import { stepsThrough } from '../../storage/watch/steps.ts';
import { formatMoment } from '../../ui/time.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { useRows } from '../../ui/use-rows.ts';
import { hrefTo } from '../route.ts';

const MOST = 100;

async function passingIn(id: string, times: readonly number[], rules: Rules, signal: AbortSignal): Promise<Passing[]> {
  if (times.length < 3) return [];
  // Additions that went again are among the additions.
  const steps = await stepsThrough(id, times, { ...rules, additionsOnly: false }, signal);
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
  const inputs = [id, times.join(), rules];
  // Reading many versions takes a while, and must end when the user moves on.
  const unwanted = useMemo(() => new AbortController(), inputs);
  useEffect(() => () => unwanted.abort(), [unwanted]);
  const passing = useLoaded([], () => passingIn(id, times, rules, unwanted.signal), inputs);
  const list = useRows('li');
  if (!passing?.length) return null;
  return (
    <details class="passing" open>
      <summary>{count(passing.length, 'change')} came and went in between</summary>
      <ul ref={list}>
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
