import { ArrowDownToLine, ArrowUpToLine, GripVertical } from 'lucide-preact';
import type { VNode } from 'preact';
import type { MenuItem } from './controls/menu.tsx';
import { arrowOf } from './drag.ts';

/** For the pointer alone, since the keys work anywhere in the row. */
export function DragHandle({ onPress }: { onPress(press: PointerEvent): void }): VNode {
  return (
    <span class="button quiet grip" title="Drag to move, or press Alt with Up or Down" onPointerDown={onPress}>
      <GripVertical size={16} />
    </span>
  );
}

/** The key handler of a row that Alt with Up or Down moves. */
export function onMoveKeys(move: (step: number) => unknown): (event: KeyboardEvent) => unknown {
  return (event) => {
    const step = event.altKey && !(event.target as Element).closest('dialog') && arrowOf(event)?.[1];
    if (!step) return undefined;
    event.preventDefault();
    return move(step);
  };
}

export function moveItems(moveTo: (place: number) => unknown): MenuItem[] {
  return [
    { label: 'Move to the top', icon: ArrowUpToLine, run: () => moveTo(0) },
    { label: 'Move to the end', icon: ArrowDownToLine, run: () => moveTo(Infinity) },
  ];
}
