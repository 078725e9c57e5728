import { ArrowDownToLine, ArrowUpToLine, Ellipsis, GripVertical, Pencil, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { describeLinks, linkedMembers, type Member, nameOf, placed } from '../../../shared/stash/stash.ts';
import { changeMembers } from '../../storage/stashes.ts';
import type { StoredStash } from '../../storage/tables/stashes.ts';
import { arrowOf, followDrag } from '../../ui/drag.ts';
import { IconButton } from '../../ui/icon-button.tsx';
import { type Menu, openMenu } from '../../ui/menu.tsx';
import { usePortion } from '../../ui/use-portion.tsx';
import { removeMember } from './actions.ts';
import { MemberDialog } from './dialogs.tsx';
import { watchAndMirror } from './hand-over.ts';

interface MembersProps {
  readonly stash: StoredStash;
  /** Shows only some, which then cannot be reordered. */
  readonly only?: (member: Member) => boolean;
}

export function Members({ stash, only }: MembersProps): VNode {
  const { id, members } = stash;
  const linked = useMemo(() => linkedMembers(members), [members]);
  const rows = members.map((member, place) => ({ member, place })).filter(({ member }) => only?.(member) ?? true);
  const [shown, more] = usePortion(rows);
  const [editing, edit] = useState<Member>();
  const [dragging, setDragging] = useState<{ from: number; to: number }>();
  const list = useRef<HTMLOListElement>(null);
  const grip = useRef<HTMLElement>(null);
  // A row that moves in the document loses the focus.
  useLayoutEffect(() => {
    if (document.activeElement === document.body) grip.current?.focus();
    grip.current = null;
  }, [members]);

  const moveTo = (member: Member, place: number): Promise<void> =>
    changeMembers(id, (all) => placed(all, member, place));

  function onGripPress(press: PointerEvent, member: Member, from: number): void {
    const placeAt = ({ clientY }: PointerEvent): number => {
      const above = [...(list.current?.children ?? [])].findLastIndex(
        (row) => row.getBoundingClientRect().top < clientY,
      );
      return Math.max(0, above);
    };
    followDrag(press, {
      move: (event) => setDragging({ from, to: placeAt(event) }),
      cancel: () => setDragging(undefined),
      drop: (event) => moveTo(member, placeAt(event)).finally(() => setDragging(undefined)),
    });
  }

  async function onGripKey(event: KeyboardEvent, member: Member): Promise<void> {
    const step = arrowOf(event)?.[1];
    if (!step) return;
    event.preventDefault();
    grip.current = event.currentTarget as HTMLElement;
    await changeMembers(id, (all) => placed(all, member, all.findIndex(({ url }) => url === member.url) + step));
  }

  const menuOf = (member: Member): Menu => [
    [
      { label: 'Move to the top', icon: ArrowUpToLine, run: () => moveTo(member, 0) },
      { label: 'Move to the end', icon: ArrowDownToLine, run: () => moveTo(member, Infinity) },
    ],
    watchAndMirror([member]),
  ];

  const dropSide = dragging && dragging.to !== dragging.from && (dragging.to < dragging.from ? 'above' : 'below');
  return (
    <>
      <ol ref={list} class="list members" aria-label={`Links in ${stash.name}`}>
        {shown.map(({ member, place }) => (
          <li
            key={member.url}
            data-lifted={place === dragging?.from || undefined}
            data-drop={(place === dragging?.to && dropSide) || undefined}
          >
            {!only && (
              <button
                type="button"
                class="quiet grip"
                aria-label={`Move ${nameOf(member)}`}
                title="Drag to reorder, or use the up and down keys"
                onPointerDown={(event) => onGripPress(event, member, place)}
                onKeyDown={(event) => onGripKey(event, member)}
              >
                <GripVertical size={16} />
              </button>
            )}
            <Words member={member} linked={linked[place] ?? []} />
            <div class="member-tools">
              <IconButton icon={Pencil} label="Edit the title and note" onClick={() => edit(member)} />
              <IconButton icon={Trash2} label="Remove" onClick={() => removeMember(stash, member)} />
              <IconButton
                icon={Ellipsis}
                label="More"
                onClick={(event) => openMenu(event, nameOf(member), menuOf(member))}
              />
            </div>
          </li>
        ))}
      </ol>
      {more}
      {editing && <MemberDialog id={id} member={editing} onClose={() => edit(undefined)} />}
    </>
  );
}

function Words({ member, linked }: { member: Member; linked: readonly Member[] }): VNode {
  return (
    <div class="grow">
      <p class="clipped">
        <a href={member.url} target="_blank" rel="noreferrer">
          {nameOf(member)}
        </a>
      </p>
      {member.title && <p class="hint clipped">{nameOf({ url: member.url })}</p>}
      {member.note && <p class="member-note">{member.note}</p>}
      {linked.length > 0 && <p class="hint clipped member-links">{describeLinks(linked.slice(0, 20))}</p>}
    </div>
  );
}
