import { Pencil, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { count, formatBytes } from '../../../shared/text/format.ts';
import { defaultName } from '../../../shared/watch/new-watch.ts';
import { DEFAULT_INTERVAL_MS, isDrawnWatch, isFailing } from '../../../shared/watch/state.ts';
import { describeTimeLimit } from '../../../shared/watch/time-windows.ts';
import { database } from '../../storage/database.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { storedBytes, WATCHES } from '../../storage/watch/histories.ts';
import { IconButton } from '../../ui/controls/button.tsx';
import { describeInterval } from '../../ui/controls/interval-select.tsx';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { Time } from '../../ui/time.tsx';
import { deleteWithUndo } from '../../ui/watch/actions.ts';
import { CheckButton } from '../../ui/watch/check-button.tsx';
import { FailureNotice } from '../../ui/watch/failure-notice.tsx';
import { PauseButton } from '../../ui/watch/pause-button.tsx';
import { StatusBadge } from '../../ui/watch/status-badge.tsx';
import { VolatileAddressesNote } from '../../ui/watch/volatile-addresses-note.tsx';
import { VolatileBlocksNotice } from '../../ui/watch/volatile-blocks-notice.tsx';
import { LatestReading } from '../charts/latest-reading.tsx';
import { hrefTo } from '../route.ts';
import { HandOverNote } from './hand-over-note.tsx';
import { WaitingAlerts } from './waiting-alerts.tsx';

interface ItemProps {
  readonly row: WatchRow;
  readonly selected: boolean;
  onSelect(id: string, selected: boolean): void;
  onEdit(id: string): void;
}

function Row({ row, selected, onSelect, onEdit }: ItemProps): VNode {
  const { id, watch, state } = row;
  const [history, messages] =
    useLoaded([`${WATCHES}/${id}`], async () => {
      const tx = (await database()).transaction(['histories', 'outbox']);
      return Promise.all([tx.objectStore('histories').get(id), tx.objectStore('outbox').index('watchId').getAll(id)]);
    }) ?? [];
  const details = [
    describeInterval(watch.intervalMs ?? DEFAULT_INTERVAL_MS),
    watch.during && describeTimeLimit(watch),
    isDrawnWatch(watch, state) && 'read in a tab',
    watch.steps && count(watch.steps.length, 'step'),
  ];
  const changedAt = history ? history.changedAt : state.changedAt;
  return (
    <li>
      <input
        type="checkbox"
        aria-label={`Select ${watch.name}`}
        checked={selected}
        onChange={(event) => onSelect(id, event.currentTarget.checked)}
      />
      <div class="watch-title">
        <div class="grow">
          <a class="name clipped" href={hrefTo('changes', id)}>
            {watch.name}
          </a>
          <p class="hint clipped" title={history && `${watch.url}\nHistory: ${formatBytes(storedBytes(history))}`}>
            {watch.tags?.map((tag) => (
              <span key={tag} class="tag">
                #{tag}
              </span>
            ))}
            {[defaultName(watch.url), ...details].filter(Boolean).join(' · ')}
          </p>
        </div>
        {state.reading && <LatestReading id={id} reading={state.reading} />}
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
      {(!watch.paused || isFailing(watch, state)) && <FailureNotice row={row} />}
      {messages && <WaitingAlerts watchId={id} messages={messages} />}
      {history?.restless && <VolatileBlocksNotice id={id} parts={history.restless} />}
      <VolatileAddressesNote row={row} />
      <HandOverNote id={id} />
    </li>
  );
}

/** Renders again only when the row or its checkbox changes, since a list may show thousands. */
export function WatchItem(props: ItemProps): VNode {
  return useMemo(() => <Row {...props} />, [props.row, props.selected]);
}
