import './inbox.css';
import { signal } from '@preact/signals';
import { CheckCheck, Inbox as InboxIcon, Mail, MailOpen } from 'lucide-preact';
import type { VNode } from 'preact';
import { count } from '../../../shared/text/format.ts';
import { lastChangeOf, rangeToRead } from '../../../shared/watch/history.ts';
import { announce } from '../../storage/announce.ts';
import { database } from '../../storage/database.ts';
import {
  changeHistories,
  countUnread,
  latestChanges,
  WATCHES,
  type WatchWithHistory,
} from '../../storage/watch/histories.ts';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { Empty } from '../../ui/empty.tsx';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { useRowNavigation } from '../../ui/hooks/use-row-navigation.ts';
import { ShowMore } from '../../ui/hooks/use-show-more.tsx';
import { KeyHint } from '../../ui/key-hint.tsx';
import { toast } from '../../ui/toast.tsx';
import { ChangeLink } from '../../ui/watch/change-link.tsx';
import { Page } from '../page.tsx';
import { hrefTo, useFocusOnReturn } from '../route.ts';

const PAGE_SIZE = 20;

async function markAllRead(): Promise<void> {
  const ids = await (await database()).getAllKeysFromIndex('histories', 'unreadAt');
  const earlier = new Map<string, number>();
  await changeHistories(ids, (history) => {
    earlier.set(history.id, history.readAt);
    return { readAt: lastChangeOf(history)?.at ?? history.readAt };
  });
  toast(`Marked ${count(ids.length, 'change')} as read`, () =>
    changeHistories(ids, ({ id, readAt, versions }) => ({
      readAt: versions.find(({ at }) => at === earlier.get(id))?.at ?? readAt,
    })),
  );
}

function InboxItem({ row, history }: WatchWithHistory): VNode {
  const unread = history.unreadAt !== undefined;
  const { from, to } = rangeToRead(history);
  return (
    <li>
      <ChangeLink row={row} history={history} />
      <IconButton
        icon={unread ? MailOpen : Mail}
        label={unread ? 'Mark as read' : 'Mark as unread'}
        onClick={() => changeHistories([row.id], () => ({ readAt: unread ? to : from }))}
      />
    </li>
  );
}

function NoChanges({ onlyUnread }: { onlyUnread: boolean }): VNode | null {
  const watches = useLoaded([WATCHES], async () => (await database()).count('watches'));
  if (watches === undefined) return null;
  if (watches > 0) {
    const text = `Sitewake is watching ${count(watches, 'page')}. What changes shows up here, and on the toolbar button.`;
    return <Empty icon={InboxIcon} title={onlyUnread ? 'You have read everything' : 'No changes yet'} text={text} />;
  }
  return (
    <Empty icon={InboxIcon} title="No changes yet" text="Watch a page, and what changes on it shows up here.">
      <a class="button primary" href={hrefTo('welcome')}>
        Watch a page
      </a>
    </Empty>
  );
}

async function countChanges(onlyUnread: boolean): Promise<[listed: number, unread: number]> {
  const unread = await countUnread();
  return [onlyUnread ? unread : await (await database()).countFromIndex('histories', 'changedAt'), unread];
}

/** Outside the component, so that the list is as it was when the user comes back from a change. */
const view = signal({ onlyUnread: false, most: PAGE_SIZE });

export function Inbox(): VNode {
  const { onlyUnread } = view.value;
  const items = useLoaded(
    [WATCHES, 'inbox'],
    () => latestChanges(onlyUnread ? 'unreadAt' : 'changedAt', view.value.most),
    [onlyUnread],
  );
  // Counting thousands takes longer than showing the first, so it comes after.
  const [total = 0, unread] = useLoaded([WATCHES], async () => (items ? countChanges(onlyUnread) : []), [!items]) ?? [];
  const list = useRowNavigation('li');
  useFocusOnReturn(items !== undefined);
  function showMore(): void {
    view.value = { onlyUnread, most: view.value.most + 5 * PAGE_SIZE };
    announce('inbox');
  }
  function switchView(): void {
    view.value = { onlyUnread: !onlyUnread, most: PAGE_SIZE };
  }
  const actions = (
    <>
      <Button label="Unread only" aria-pressed={onlyUnread} onClick={switchView} />
      <Button icon={CheckCheck} label="Mark all as read" disabled={!unread} onClick={markAllRead} />
    </>
  );
  return (
    <Page title="Changes" actions={actions}>
      {items?.length === 0 && <NoChanges onlyUnread={onlyUnread} />}
      <KeyHint>↑ ↓ changes</KeyHint>
      {items && items.length > 0 && (
        <ul ref={list} class="list inbox">
          {items.map((item) => (
            <InboxItem key={item.row.id} {...item} />
          ))}
        </ul>
      )}
      {items && <ShowMore left={total - items.length} onClick={showMore} />}
    </Page>
  );
}
