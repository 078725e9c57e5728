import { Ellipsis, Pencil, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { describeLinks, displayName, linkedMembers, movedTo, type StashMember } from '../../../shared/stash/stash.ts';
import { changeMembers } from '../../storage/stashes.ts';
import type { StoredStash } from '../../storage/tables/stashes.ts';
import { IconButton } from '../../ui/controls/button.tsx';
import { type Menu, openMenu } from '../../ui/controls/menu.tsx';
import { followDrag } from '../../ui/drag.ts';
import { useRowNavigation } from '../../ui/hooks/use-row-navigation.ts';
import { ShowMore } from '../../ui/hooks/use-show-more.tsx';
import { KeyHint } from '../../ui/key-hint.tsx';
import { DragHandle, moveItems, onMoveKeys } from '../../ui/reorder.tsx';
import { removeMember } from './actions.ts';
import { MemberDialog } from './dialogs.tsx';
import { watchAndMirror } from './watch-and-mirror.ts';

const FIRST_ROWS = 100;

interface MembersProps {
  readonly stash: StoredStash;
  /** Shows only some, which then cannot be reordered. */
  readonly only?: (member: StashMember) => boolean;
}

export function Members({ stash, only }: MembersProps): VNode {
  const { id, members } = stash;
  const linked = useMemo(() => linkedMembers(members), [members]);
  const rows = members.map((member, index) => ({ member, index })).filter(({ member }) => only?.(member) ?? true);
  const [length, setLength] = useState(FIRST_ROWS);
  const [editing, edit] = useState<StashMember>();
  const [dragging, setDragging] = useState<{ from: number; to: number }>();
  const list = useRowNavigation('li');

  const moveTo = (member: StashMember, index: number): Promise<void> =>
    changeMembers(id, (all) => movedTo(all, member, index));

  /** Shows more rows when a link moves past the last one. */
  const showRow = (index: number): void => setLength((now) => (index < now ? now : 2 * now));

  function onGripPress(press: PointerEvent, member: StashMember, from: number): void {
    const items = (press.currentTarget as Element).closest('ol')?.children ?? [];
    const indexAt = ({ clientY }: PointerEvent): number => {
      const above = [...items].findLastIndex((row) => row.getBoundingClientRect().top < clientY);
      return Math.max(0, above);
    };
    followDrag(press, {
      scrolls: true,
      move(event): void {
        const to = indexAt(event);
        setDragging((before) => (before?.to === to ? before : { from, to }));
        showRow(to + 1);
      },
      cancel: () => setDragging(undefined),
      drop: (event) => moveTo(member, indexAt(event)).finally(() => setDragging(undefined)),
    });
  }

  function moveBy(member: StashMember, step: number): Promise<void> {
    return changeMembers(id, (all) => {
      const index = all.findIndex(({ url }) => url === member.url) + step;
      showRow(index);
      return movedTo(all, member, index);
    });
  }
  const menuOf = (member: StashMember): Menu => [
    [
      { label: 'Edit…', icon: Pencil, run: () => edit(member) },
      { label: 'Remove', icon: Trash2, run: () => removeMember(stash, member) },
    ],
    moveItems((index) => moveTo(member, index)),
    watchAndMirror([member]),
  ];

  const dropSide = dragging && dragging.to !== dragging.from && (dragging.to < dragging.from ? 'above' : 'below');
  return (
    <>
      <KeyHint>{only ? '↑ ↓ links' : '↑ ↓ links · Alt+↑ ↓ moves one'}</KeyHint>
      <ol ref={list} class="list members" aria-label={`Links in ${stash.name}`}>
        {rows.slice(0, length).map(({ member, index }) => (
          <li
            key={member.url}
            data-lifted={index === dragging?.from || undefined}
            data-drop={(index === dragging?.to && dropSide) || undefined}
            onKeyDown={only ? undefined : onMoveKeys((step) => moveBy(member, step))}
          >
            {!only && <DragHandle onPress={(press) => onGripPress(press, member, index)} />}
            <MemberText member={member} linked={linked[index] ?? []} />
            <div class="member-tools">
              <IconButton icon={Pencil} label="Edit the title and note" onClick={() => edit(member)} />
              <IconButton icon={Trash2} label="Remove" onClick={() => removeMember(stash, member)} />
              <IconButton
                icon={Ellipsis}
                label="More"
                onClick={(event) => openMenu(event, displayName(member), menuOf(member))}
              />
            </div>
          </li>
        ))}
      </ol>
      <ShowMore left={rows.length - length} onClick={() => setLength(2 * length)} />
      {editing && <MemberDialog id={id} member={editing} onClose={() => edit(undefined)} />}
    </>
  );
}

function MemberText({ member, linked }: { member: StashMember; linked: readonly StashMember[] }): VNode {
  return (
    <div class="grow">
      <p class="clipped">
        <a class="title-link" href={member.url} target="_blank" rel="noreferrer">
          {displayName(member)}
        </a>
      </p>
      {member.title && <p class="hint clipped">{displayName({ url: member.url })}</p>}
      {member.note && <p class="member-note">{member.note}</p>}
      {linked.length > 0 && <p class="hint clipped member-links">{describeLinks(linked.slice(0, 20))}</p>}
    </div>
  );
}
