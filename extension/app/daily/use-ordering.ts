import { useState } from 'preact/hooks';
import { changePlucks, listPluckRows } from '../../storage/pluck/plucks.ts';
import { followDrag } from '../../ui/drag.ts';

export interface DragOrdering {
  /** A class name for the one being dragged, and for the one whose place it would take. */
  roleOf(id: string): string;
  drag(id: string, press: PointerEvent): void;
}

/** `placeIn` gets the stored order, because the screen lags behind quick key presses. */
export function moveTarget(id: string, placeIn: (ids: readonly string[]) => number): Promise<void> {
  return navigator.locks.request('daily-order', async () => {
    const ids = (await listPluckRows()).map((row) => row.id);
    const place = placeIn(ids);
    if (place < 0) return;
    const moved = ids.filter((other) => other !== id).toSpliced(place, 0, id);
    await changePlucks(moved, (row, order) => (row.order === order ? undefined : { order }));
  });
}

export function useOrdering(): DragOrdering {
  const [drag, setDrag] = useState<{ id: string; over?: string }>();
  const under = ({ clientX, clientY }: PointerEvent): string | undefined =>
    document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('.daily-column')?.dataset.id;

  return {
    roleOf: (id) => (id === drag?.id ? 'dragged' : id === drag?.over ? 'drop-here' : ''),
    drag: (id, press) =>
      followDrag(press, {
        scrolls: true,
        move(event): void {
          const over = under(event);
          setDrag((before) => (before && before.over === over ? before : { id, over }));
        },
        drop(event): Promise<void> {
          const over = under(event) ?? '';
          setDrag(undefined);
          return moveTarget(id, (ids) => ids.indexOf(over));
        },
        cancel: () => setDrag(undefined),
      }),
  };
}
