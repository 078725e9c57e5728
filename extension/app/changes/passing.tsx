import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { count, shorten } from '../../../shared/text/format.ts';
import type { Passing } from '../../../shared/watch/came-and-went.ts';
import { askWorker } from '../../messages/ask-worker.ts';
import { formatMoment } from '../../ui/time.tsx';
import { showError } from '../../ui/toast.tsx';
import { useRows } from '../../ui/use-rows.ts';
import { hrefTo } from '../route.ts';
import type { Span } from './passing.worker.ts';

const MOST = 100;
/** More would crowd out the page. */
const SHOWN_UNASKED = 3;

/** What happened between two versions and left no trace in the later one. */
export function PassingList({ id, times, rules }: Span): VNode | null {
  const [passing, setPassing] = useState<Passing[]>([]);
  useEffect(() => {
    setPassing([]);
    if (times.length < 3) return;
    // Reading many large versions takes seconds.
    const worker = new Worker(new URL('./passing.worker.ts', import.meta.url), { type: 'module' });
    const gone = new AbortController();
    askWorker<Passing[]>(worker, { id, times, rules } satisfies Span, gone.signal).then(setPassing, showError);
    return () => gone.abort();
  }, [id, times.join(), rules]);
  const list = useRows('li');
  if (passing.length === 0) return null;
  return (
    <details class="passing" open={passing.length <= SHOWN_UNASKED}>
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
