import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { count } from '../../../shared/text/format.ts';
import { Button } from '../controls/button.tsx';

const ROWS = ':scope > li, :scope > tbody > tr';

/** Put it right after its list. A click moves the focus to the first of the new rows. */
export function ShowMore({ left, onClick }: { left: number; onClick(): void }): VNode | null {
  const asked = useRef<Element>(undefined);
  useLayoutEffect(() => {
    const row = asked.current?.nextElementSibling;
    asked.current = undefined;
    row?.querySelector<HTMLElement>('a[href], button, input')?.focus();
  }, [left]);
  function ask({ currentTarget }: Event): void {
    const list = (currentTarget as Element).previousElementSibling;
    asked.current = [...(list?.querySelectorAll(ROWS) ?? [])].at(-1);
    onClick();
  }
  return left > 0 ? <Button label={`Show more (${count(left, 'left', 'left')})`} class="quiet" onClick={ask} /> : null;
}

/** The start of a long list, and the button that shows more of it. */
export function useShowMore<Item>(items: readonly Item[], step = 100): [shown: Item[], more: VNode] {
  const [length, setLength] = useState(step);
  return [
    items.slice(0, length),
    <ShowMore key="more" left={items.length - length} onClick={() => setLength(length * 2)} />,
  ];
}
