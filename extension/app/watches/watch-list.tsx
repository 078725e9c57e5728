import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { useRowNavigation } from '../../ui/hooks/use-row-navigation.ts';
import { useShowMore } from '../../ui/hooks/use-show-more.tsx';
import { KeyHint } from '../../ui/key-hint.tsx';
import { BulkBar } from './bulk-bar.tsx';
import { isBulkCheckRunning } from './bulk-checks.tsx';
import { WatchItem } from './watch-item.tsx';

interface WatchListProps {
  readonly rows: readonly WatchRow[];
  readonly complete: boolean;
  onEdit(id: string): void;
}

export function WatchList({ rows, complete, onEdit }: WatchListProps): VNode {
  const [shown, more] = useShowMore(rows, 50);
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const tick = (id: string, on: boolean): void =>
    setTicked((ids) => new Set(on ? [...ids, id] : [...ids].filter((other) => other !== id)));
  const list = useRowNavigation('li:not(.heading)');
  // Bulk actions reach only what the filter shows.
  const selected = rows.filter(({ id }) => ticked.has(id));
  if (rows.length === 0) return <p class="card muted">{complete ? 'No watch matches.' : 'Searching…'}</p>;
  return (
    <>
      <KeyHint>↑ ↓ watches · Space selects</KeyHint>
      <ul ref={list} class="list watch-list">
        <li class="heading">
          <input
            type="checkbox"
            aria-label="Select all"
            disabled={!complete}
            checked={selected.length === rows.length}
            onChange={(event) => setTicked(new Set(event.currentTarget.checked ? rows.map(({ id }) => id) : []))}
          />
          <span>Page</span>
          <span>Status</span>
          <span>Last check</span>
          <span>Last change</span>
        </li>
        {shown.map((row) => (
          <WatchItem key={row.id} row={row} selected={ticked.has(row.id)} onSelect={tick} onEdit={onEdit} />
        ))}
      </ul>
      {more}
      {selected.length > 0 && !isBulkCheckRunning.value && <BulkBar rows={selected} />}
    </>
  );
}
