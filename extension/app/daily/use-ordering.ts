import { useState } from 'preact/hooks';
import { changePlucks } from '../../storage/pluck/plucks.ts';
import { arrowOf, followDrag } from '../../ui/drag.ts';

export interface Ordering {
  /** A class name for the one being dragged, and for the one whose place it would take. */
  roleOf(id: string): string;
  handle(id: string): { onPointerDown(event: PointerEvent): void; onKeyDown(event: KeyboardEvent): unknown };
}

const EDGE_PX = 48;

export function useOrdering(ids: readonly string[]): Ordering {
  const [drag, setDrag] = useState<{ id: string; over?: string }>();
  const under = ({ clientX, clientY }: PointerEvent): string | undefined =>
    document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('.daily-column')?.dataset.id;

  async function move(id: string, to: number): Promise<void> {
    setDrag(undefined);
    if (to < 0 || to >= ids.length) return;
    await changePlucks(ids.filter((other) => other !== id).toSpliced(to, 0, id), (_row, order) => ({ order }));
  }

  return {
    roleOf: (id) => (id === drag?.id ? 'dragged' : id === drag?.over ? 'drop-here' : ''),
    handle: (id) => ({
      onPointerDown: (press) =>
        followDrag(press, {
          move(event): void {
            const over = under(event);
            setDrag((before) => (before && before.over === over ? before : { id, over }));
            const beyond = Math.min(0, event.clientY - EDGE_PX) || Math.max(0, event.clientY - innerHeight + EDGE_PX);
            document.querySelector('main')?.scrollBy(0, beyond);
          },
          drop: (event) => move(id, ids.indexOf(under(event) ?? '')),
          cancel: () => setDrag(undefined),
        }),
      onKeyDown(event): unknown {
        const arrow = arrowOf(event);
        if (!arrow) return undefined;
        event.preventDefault();
        // The browser drops the focus of an element that is moved.
        const grip = event.currentTarget as HTMLElement;
        const moved = new MutationObserver(() => {
          moved.disconnect();
          if (document.activeElement === document.body) grip.focus();
        });
        moved.observe(grip.closest('.daily-columns') ?? grip, { childList: true });
        return move(id, ids.indexOf(id) + arrow[0] + arrow[1]);
      },
    }),
  };
}
