import { Pencil, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatBytes } from '../../../shared/text/format.ts';
import { defaultName } from '../../../shared/watch/new-watch.ts';
import { DEFAULT_INTERVAL_MS } from '../../../shared/watch/state.ts';
import { database } from '../../storage/database.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { spaceOf, WATCHES } from '../../storage/watch/histories.ts';
import { IconButton } from '../../ui/icon-button.tsx';
import { describeInterval } from '../../ui/interval-select.tsx';
import { Time } from '../../ui/time.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { usePortion } from '../../ui/use-portion.tsx';
import { deleteWithUndo } from '../../ui/watch/actions.ts';
import { CheckButton } from '../../ui/watch/check-button.tsx';
import { FailureNotice } from '../../ui/watch/failure-notice.tsx';
import { PauseButton } from '../../ui/watch/pause-button.tsx';
import { RestlessOffer } from '../../ui/watch/restless-offer.tsx';
import { StatusBadge } from '../../ui/watch/status-badge.tsx';
import { hrefTo } from '../route.ts';
import { BulkBar } from './bulk-bar.tsx';
import { checksInBulk } from './bulk-checks.tsx';

interface ItemProps {
  readonly row: WatchRow;
  readonly selected: boolean;
  onSelect(selected: boolean): void;
  onEdit(id: string): void;
}

function Item({ row, selected, onSelect, onEdit }: ItemProps): VNode {
  const { id, watch, state } = row;
  const [history, letter] =
    useLoaded([WATCHES], async () => {
      const db = await database();
      return Promise.all([db.get('histories', id), db.getFromIndex('outbox', 'watchId', id)]);
    }) ?? [];
  const details = [describeInterval(watch.intervalMs ?? DEFAULT_INTERVAL_MS), watch.rendered && 'read in a tab'];
  const changedAt = history ? history.changedAt : state.changedAt;
  return (
    <li>
      <input
        type="checkbox"
        aria-label={`Select ${watch.name}`}
        checked={selected}
        onChange={(event) => onSelect(event.currentTarget.checked)}
      />
      <div>
        <a class="name clipped" href={hrefTo('changes', id)}>
          {watch.name}
        </a>
        <p class="hint clipped" title={history && `${watch.url}\nHistory: ${formatBytes(spaceOf(history))}`}>
          {watch.tags?.map((tag) => (
            <span key={tag} class="tag">
              #{tag}
            </span>
          ))}
          {[defaultName(watch.url), ...details].filter(Boolean).join(' · ')}
        </p>
      </div>
      <span>
        <StatusBadge row={row} unread={history?.unreadAt !== undefined} />
      </span>
      <span class="hint">{state.checkedAt ? <Time at={state.checkedAt} /> : 'Not yet'}</span>
      <span class="hint">{changedAt ? <Time at={changedAt} /> : 'None'}</span>
      <div class="actions">
        <CheckButton id={id} />
        <IconButton icon={Pencil} label="Edit" onClick={() => onEdit(id)} />
        <PauseButton row={row} />
        <IconButton icon={Trash2} label="Delete" onClick={() => deleteWithUndo([row])} />
      </div>
      {!watch.paused && <FailureNotice row={row} />}
      {letter?.error && <p class="notice warn watch-notice">An alert is waiting to be sent. {letter.error}</p>}
      {history?.restless && <RestlessOffer id={id} parts={history.restless} />}
    </li>
  );
}

interface WatchListProps extends Pick<ItemProps, 'onEdit'> {
  readonly rows: readonly WatchRow[];
  readonly complete: boolean;
}

export function WatchList({ rows, complete, onEdit }: WatchListProps): VNode {
  const [shown, more] = usePortion(rows, 50);
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  // Bulk actions reach only what the filter shows.
  const selected = rows.filter(({ id }) => ticked.has(id));
  if (rows.length === 0) return <p class="card muted">{complete ? 'No watch matches.' : 'Searching…'}</p>;
  return (
    <>
      {selected.length > 0 && !checksInBulk.value && <BulkBar rows={selected} />}
      <ul class="list watch-list">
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
          <Item
            key={row.id}
            row={row}
            selected={ticked.has(row.id)}
            onSelect={(on) => setTicked(new Set(on ? [...ticked, row.id] : [...ticked].filter((id) => id !== row.id)))}
            onEdit={onEdit}
          />
        ))}
      </ul>
      {more}
    </>
  );
}
