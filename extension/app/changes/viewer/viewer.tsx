import './viewer.css';
import { ArrowLeft, ArrowRight, ExternalLink, FileClock, History, Pencil } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { HIGHLIGHT_PALETTE } from '../../../../shared/diff/show/highlight-style.ts';
import { count } from '../../../../shared/text/format.ts';
import { lastChangeOf, rangeToRead, startOf, type VersionRange } from '../../../../shared/watch/history.ts';
import type { HistoryRow } from '../../../storage/tables/watches.ts';
import { getHistory, latestChanges, WATCHES } from '../../../storage/watch/histories.ts';
import { getWatch } from '../../../storage/watch/watches.ts';
import { IconButton, ToolButton } from '../../../ui/controls/button.tsx';
import { Empty } from '../../../ui/empty.tsx';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';
import { formatDateTime } from '../../../ui/time.tsx';
import { CheckButton } from '../../../ui/watch/check-button.tsx';
import { FailureNotice } from '../../../ui/watch/failure-notice.tsx';
import { ReadingHistory } from '../../charts/reading-history.tsx';
import { goTo, hrefTo } from '../../route.ts';
import { EditDialog } from '../../watches/edit/edit-dialog.tsx';
import { Timeline } from './timeline.tsx';
import { VersionComparison } from './version-comparison.tsx';

function describe(history: HistoryRow, { from, to }: VersionRange): string {
  if (from === to)
    return `The page on ${formatDateTime(to)}${lastChangeOf(history) ? '' : '. It has not changed yet.'}`;
  const updates = history.versions.filter(({ at, summary }) => summary && at > from && at <= to).length;
  return `${formatDateTime(from)} → ${formatDateTime(to)}${updates > 1 ? ` · ${count(updates, 'update')} added up` : ''}`;
}

export function Viewer({ id, range }: { id: string; range?: VersionRange }): VNode | null {
  const loaded = useLoaded([WATCHES], () => Promise.all([getWatch(id), getHistory(id), latestChanges('unreadAt', 2)]));
  const [showsTimeline, setShowsTimeline] = useState(false);
  const [editing, setEditing] = useState(false);
  const [row, history, unread = []] = loaded ?? [];
  // Opening a change marks it as read, so the unread range is first fixed in the URL.
  useLayoutEffect(() => {
    if (range || !history) return;
    const { from, to } = rangeToRead(history);
    location.replace(hrefTo('changes', id, from, to));
  });
  if (!loaded) return null;
  if (!row) return <Empty icon={FileClock} title="This watch was deleted" text="Its history went with it." />;

  const { background, foreground } = HIGHLIGHT_PALETTE[row.watch.color ?? 'blue'];
  const hasNewer = range && (history?.unreadAt ?? 0) > range.to;
  const next = hasNewer ? id : unread.find((other) => other.row.id !== id)?.row.id;
  // A range that was chosen in the timeline need not be the one that an alert told of.
  const shown = history?.versions.find((each) => each.at === range?.to && startOf(history, each) === range.from);
  return (
    <div class="viewer" style={{ '--highlight-background': background, '--highlight-text': foreground }}>
      <header class="row">
        <IconButton icon={ArrowLeft} label="All changes" onClick={() => goTo('changes')} />
        <div class="grow">
          <h1 class="clipped">{row.watch.name}</h1>
          <p class="hint clipped">{history && range ? describe(history, range) : row.watch.url}</p>
        </div>
        {next && (
          <a class="button" href={hrefTo('changes', next)}>
            {hasNewer ? 'Newer change' : 'Next unread'}
            <ArrowRight size={16} />
          </a>
        )}
        <ToolButton
          icon={History}
          label="Timeline"
          aria-pressed={showsTimeline}
          disabled={!history}
          onClick={() => setShowsTimeline(!showsTimeline)}
        />
        <CheckButton id={id} />
        <IconButton icon={Pencil} label="Edit" onClick={() => setEditing(true)} />
        <IconButton
          icon={ExternalLink}
          label="Open the live page"
          onClick={() => open(row.watch.url, '_blank', 'noreferrer')}
        />
      </header>
      <FailureNotice row={row} />
      <ReadingHistory row={row} movement={shown?.movement && shown.summary} />
      {!history && (
        <Empty icon={FileClock} title="No copy yet" text="The page shows here after its first good check." />
      )}
      {history && range && (
        <VersionComparison row={row} history={history} range={range}>
          {showsTimeline && <Timeline history={history} range={range} />}
        </VersionComparison>
      )}
      {editing && <EditDialog row={row} onClose={() => setEditing(false)} />}
    </div>
  );
}
