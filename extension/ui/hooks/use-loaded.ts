import { useLayoutEffect, useState } from 'preact/hooks';
import { onAnnounce } from '../../storage/announce.ts';
import { showError } from '../toast.tsx';

/** The result of `load`, undefined until it is there. It loads again when one of `topics` is announced. */
export function useLoaded<Value>(
  topics: readonly string[],
  load: () => Promise<Value>,
  inputs: readonly unknown[] = [],
): Value | undefined {
  const [loaded, setLoaded] = useState<{ value: Value; inputs: readonly unknown[] }>();
  useLayoutEffect(() => {
    const unmounted = new AbortController();
    let pending = 0;
    // A burst of announcements costs one more load, not one each.
    async function refresh(): Promise<void> {
      if (++pending > 1) return;
      while (pending > 0 && !unmounted.signal.aborted) {
        const served = pending;
        await load().then((value) => unmounted.signal.aborted || setLoaded({ value, inputs }), showError);
        pending -= served;
      }
    }
    for (const topic of topics) onAnnounce(topic, refresh, unmounted.signal);
    void refresh();
    return () => unmounted.abort();
  }, inputs);
  return loaded?.inputs.every((input, index) => Object.is(input, inputs[index])) ? loaded.value : undefined;
}
