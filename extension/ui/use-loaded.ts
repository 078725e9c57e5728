import { useLayoutEffect, useState } from 'preact/hooks';
import { onAnnounce } from '../storage/announce.ts';
import { showError } from './toast.tsx';

/** The result of `load`, undefined until it is there. It loads again when one of `topics` is announced. */
export function useLoaded<Value>(
  topics: readonly string[],
  load: () => Promise<Value>,
  inputs: readonly unknown[] = [],
): Value | undefined {
  const [loaded, setLoaded] = useState<{ value: Value; inputs: readonly unknown[] }>();
  useLayoutEffect(() => {
    const gone = new AbortController();
    let wanted = 0;
    // A burst of announcements costs one more load, not one each.
    async function refresh(): Promise<void> {
      if (++wanted > 1) return;
      while (wanted > 0 && !gone.signal.aborted) {
        const served = wanted;
        await load().then((value) => gone.signal.aborted || setLoaded({ value, inputs }), showError);
        wanted -= served;
      }
    }
    for (const topic of topics) onAnnounce(topic, refresh, gone.signal);
    void refresh();
    return () => gone.abort();
  }, inputs);
  return loaded?.inputs.every((input, index) => Object.is(input, inputs[index])) ? loaded.value : undefined;
}
