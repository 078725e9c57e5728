import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { RunItems } from '../../../shared/job/run-items.ts';
import { ItemGroups } from './item-groups.tsx';

const LISTS = [
  ['failed', 'Errors', 'bad'],
  ['conflicts', 'Conflicts', 'warn'],
  ['skipped', 'Left out', ''],
] as const;

export function Problems({ items }: { items: RunItems }): VNode {
  const lists = useMemo(
    () =>
      LISTS.map(([key, title, tone]) => ({
        title,
        total: items[key].total,
        items: items[key].first.map(({ item, reason, from }) => ({
          heading: reason.replace(/^./, (letter) => letter.toUpperCase()),
          name: item,
          detail: from && `from ${from}`,
          tone,
        })),
      })),
    [items],
  );
  return (
    <>
      {lists.map((list) => (
        <ItemGroups key={list.title} {...list} />
      ))}
    </>
  );
}
