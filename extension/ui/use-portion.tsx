import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../../shared/text/format.ts';

/** The start of a long list, and the button that shows more of it. */
export function usePortion<Item>(items: readonly Item[], step = 100): [shown: Item[], more: VNode | false] {
  const [length, setLength] = useState(step);
  const more = items.length > length && (
    <button type="button" class="quiet" onClick={() => setLength(length * 2)}>
      Show more ({count(items.length - length, 'left', 'left')})
    </button>
  );
  return [items.slice(0, length), more];
}
