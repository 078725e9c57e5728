import { CircleDot, Pencil, SquareDashedMousePointer, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatReading } from '../../../shared/watch/price/reading.ts';
import { DEFAULT_INTERVAL_MS } from '../../../shared/watch/state.ts';
import { openApp } from '../../messages/open-app.ts';
import { stepServiceFor, watchService, watchServiceFor } from '../../messages/services.ts';
import type { HistoryRow, WatchRow } from '../../storage/tables/watches.ts';
import { HAND_OVERS, whenChecksRun } from '../../storage/watch/hand-overs.ts';
import { getHistory, WATCHES } from '../../storage/watch/histories.ts';
import { changeWatches, findWatch } from '../../storage/watch/watches.ts';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { IntervalSelect } from '../../ui/controls/interval-select.tsx';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { Time } from '../../ui/time.tsx';
import { deleteWithUndo } from '../../ui/watch/actions.ts';
import { CheckButton } from '../../ui/watch/check-button.tsx';
import { FailureNotice } from '../../ui/watch/failure-notice.tsx';
import { PauseButton } from '../../ui/watch/pause-button.tsx';
import { StatusBadge } from '../../ui/watch/status-badge.tsx';
import { VolatileBlocksNotice } from '../../ui/watch/volatile-blocks-notice.tsx';
import type { PageProps } from '../current-page.ts';
import { WatchSite } from './watch-site.tsx';

function PickButton({ page, intervalMs }: PageProps & { intervalMs?: number }): VNode {
  async function pick(): Promise<void> {
    await watchServiceFor([page.url]).pickInTab({ page, choices: { intervalMs } });
    window.close();
  }
  async function record(): Promise<void> {
    await stepServiceFor([page.url]).recordInTab({ page, choices: { intervalMs } });
    window.close();
  }
  return (
    <>
      <Button icon={SquareDashedMousePointer} label="Choose parts" onClick={pick} />
      <IconButton icon={CircleDot} label="Record steps" class="" onClick={record} />
    </>
  );
}

function NotWatched({ page }: PageProps): VNode {
  const [intervalMs, setIntervalMs] = useState(DEFAULT_INTERVAL_MS);
  // A page that cannot be read for its price can still be watched as a whole.
  const price = useLoaded([], () => watchService.priceInTab(page).catch(() => undefined));
  const watch = (track?: 'price'): unknown =>
    watchServiceFor([page.url]).watchPage({ page, choices: { intervalMs, track } });
  return (
    <>
      <div class="row">
        <IntervalSelect class="grow" aria-label="How often" value={intervalMs} onChange={setIntervalMs} />
        <PickButton page={page} intervalMs={intervalMs} />
      </div>
      <Button label="Watch this page" class={price ? undefined : 'primary'} onClick={() => watch()} />
      {/* It comes last, so that no button moves under the pointer when the price is found. */}
      {price && (
        <div class="notice row">
          <strong class="grow">{formatReading(price)}</strong>
          <Button label="Watch the price" class="primary" onClick={() => watch('price')} />
        </div>
      )}
    </>
  );
}

function Watched({ page, row, history }: PageProps & { row: WatchRow; history?: HistoryRow }): VNode {
  const { id, watch, state } = row;
  return (
    <>
      <div class="row">
        <StatusBadge row={row} unread={history?.unreadAt !== undefined} />
        <span class="grow clipped hint" role="status">
          {state.checkedAt ? (
            <>
              Checked <Time at={state.checkedAt} />
            </>
          ) : (
            'Taking a first copy…'
          )}
        </span>
        {watch.paused ? <PauseButton row={row} /> : <CheckButton id={id} />}
        <IconButton icon={Pencil} label="Edit" onClick={() => openApp(`watches/${id}/edit`)} />
        <IconButton icon={Trash2} label="Stop watching" onClick={() => deleteWithUndo([row])} />
      </div>
      <FailureNotice row={row} />
      {state.reading && !state.failure && (
        <div class="notice row">
          <strong class="grow">{formatReading(state.reading)}</strong>
          <Button label="History" class="quiet" onClick={() => openApp(`changes/${id}`)} />
        </div>
      )}
      {history?.restless ? (
        <VolatileBlocksNotice id={id} parts={history.restless} />
      ) : (
        <div class="row">
          <IntervalSelect
            class="grow"
            aria-label="How often"
            value={watch.intervalMs ?? DEFAULT_INTERVAL_MS}
            onChange={(intervalMs) => changeWatches([id], () => ({ intervalMs }))}
          />
          <PickButton page={page} />
        </div>
      )}
    </>
  );
}

export function WatchTab({ page }: PageProps): VNode | null {
  const found = useLoaded([WATCHES, HAND_OVERS], async () => {
    const row = await findWatch(page.url);
    return { row, checks: await whenChecksRun(row?.id), history: row && (await getHistory(row.id)) };
  });
  if (!found) return null;
  return (
    <>
      {found.row ? <Watched page={page} row={found.row} history={found.history} /> : <NotWatched page={page} />}
      <WatchSite page={page} />
      <p class="hint">{found.checks.text}</p>
    </>
  );
}
