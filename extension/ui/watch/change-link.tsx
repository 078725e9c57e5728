import './watch.css';
import type { VNode } from 'preact';
import { count } from '../../../shared/text/format.ts';
import { lastChangeOf, unreadVersions } from '../../../shared/watch/history.ts';
import { appUrl } from '../../messages/open-app.ts';
import type { WatchWithHistory } from '../../storage/watch/histories.ts';
import { Time } from '../time.tsx';

/** A watch's latest change in two lines. */
export function ChangeLink({ row, history, target }: WatchWithHistory & { target?: '_blank' }): VNode {
  const unread = unreadVersions(history).length;
  const { at = 0, summary } = lastChangeOf(history) ?? {};
  return (
    <a class={`change-link ${unread > 0 ? 'unread' : ''}`} href={appUrl(`changes/${row.id}`)} target={target}>
      <strong class="clipped">{row.watch.name}</strong>
      <span class="hint">
        {unread > 1 && <span class="updates">{count(unread, 'update')} · </span>}
        <Time at={at} />
      </span>
      <span class="clipped muted">{summary}</span>
    </a>
  );
}
