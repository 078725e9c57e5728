import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { count, shorten } from '../../../../shared/text/format.ts';
import type { TransientChange } from '../../../../shared/watch/transient-changes.ts';
import { callWorker } from '../../../messages/call-worker.ts';
import { useRowNavigation } from '../../../ui/hooks/use-row-navigation.ts';
import { formatDateTime } from '../../../ui/time.tsx';
import { showError } from '../../../ui/toast.tsx';
import { hrefTo } from '../../route.ts';
import type { VersionSpan } from './transient-changes.worker.ts';

const MAX_LISTED = 100;
/** More would crowd out the page. */
const MAX_EXPANDED = 3;

/** Lists the changes that came and went between the two compared versions. */
export function TransientChangeList({ id, times, rules }: VersionSpan): VNode | null {
  const [transient, setTransient] = useState<TransientChange[]>([]);
  useEffect(() => {
    setTransient([]);
    if (times.length < 3) return;
    // Reading many large versions takes seconds.
    const worker = new Worker(new URL('./transient-changes.worker.ts', import.meta.url), { type: 'module' });
    const gone = new AbortController();
    callWorker<TransientChange[]>(worker, { id, times, rules } satisfies VersionSpan, gone.signal).then(
      setTransient,
      showError,
    );
    return () => gone.abort();
  }, [id, times.join(), rules]);
  const list = useRowNavigation('li');
  if (transient.length === 0) return null;
  return (
    <details class="transient" open={transient.length <= MAX_EXPANDED}>
      <summary>{count(transient.length, 'change')} came and went in between</summary>
      <ul ref={list}>
        {transient.slice(0, MAX_LISTED).map(({ text, was, from, until }, index) => (
          <li key={index}>
            {shorten(text, 240)}{' '}
            <a class="hint" href={hrefTo('changes', id, times[times.indexOf(from) - 1] ?? from, from)}>
              {was === 'there' ? 'Came' : 'Went'} {formatDateTime(from)}, {was === 'there' ? 'went' : 'came back'}{' '}
              {formatDateTime(until)}
            </a>
          </li>
        ))}
        {transient.length > MAX_LISTED && <li>The timeline has the rest.</li>}
      </ul>
    </details>
  );
}
