import { FolderOpen, NotebookPen, Plus, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { displayName, linkIndexes, type StashMember } from '../../../../shared/stash/stash.ts';
import { count } from '../../../../shared/text/format.ts';
import type { StoredStash } from '../../../storage/tables/stashes.ts';
import { Select } from '../../../ui/controls/field.tsx';
import type { Menu } from '../../../ui/controls/menu.tsx';
import { useRowNavigation } from '../../../ui/hooks/use-row-navigation.ts';
import { useShowMore } from '../../../ui/hooks/use-show-more.tsx';
import { goTo } from '../../route.ts';
import { openStashFile, removeMember, saveItems } from '../../stashes/actions.ts';
import { NameDialog } from '../../stashes/dialogs.tsx';
import { Circle, CircleAddress } from '../circles/circle.tsx';
import { knownStashes, stashOf } from '../circles/known-stashes.ts';
import { type PaneProps, WindowFrame } from '../workspace/frame.tsx';
import { changeWindow } from '../workspace/windows.ts';
import { Scroller } from './scroller.tsx';

/** As in panes.css. */
const ROW_PX = 26;
const MARGIN_PX = 34;

export function StashPane({ window }: PaneProps): VNode {
  const stash = stashOf(window);
  const show = (id: string | undefined): void => changeWindow(window.id, { stash: id });
  const [naming, setNaming] = useState(false);
  const menu = (): Menu => [
    [
      { label: 'New stash…', icon: Plus, run: () => setNaming(true) },
      { label: 'Open a file…', icon: FolderOpen, run: async () => show((await openStashFile()) ?? stash?.id) },
      ...(stash
        ? [...saveItems(stash), { label: 'Edit in Stashes', icon: NotebookPen, run: () => goTo('stashes', stash.id) }]
        : []),
    ],
  ];
  const options = knownStashes.value.map(({ id, name }) => [id, name] as const);
  const tools = options.length > 0 && (
    <Select
      aria-label="Which stash"
      value={stash?.id ?? ''}
      options={[['', 'The site’s stash'], ...options]}
      onChange={show}
    />
  );
  return (
    <WindowFrame window={window} menu={menu} tools={tools}>
      {stash?.members.length ? (
        <MemberGraph key={stash.id} stash={stash} />
      ) : (
        <div class="pane-hint stack">
          <p>Drop circles here to keep them.</p>
        </div>
      )}
      {naming && <NameDialog onMade={show} onClose={() => setNaming(false)} />}
    </WindowFrame>
  );
}

/** The members in a column, with an arc for each link between them. */
function MemberGraph({ stash }: { stash: StoredStash }): VNode {
  const [shown, more] = useShowMore(stash.members);
  const [chosenUrl, choose] = useState<string>();
  const circles = useRowNavigation('button');
  const chosen = shown.find(({ url }) => url === chosenUrl);
  const arcs = useMemo(() => arcsOf(shown), [stash, shown.length]);
  const removal = (member: StashMember): Menu => [
    [{ label: 'Remove from the stash', icon: Trash2, run: () => removeMember(stash, member) }],
  ];
  return (
    <>
      {chosen ? (
        <CircleAddress circle={chosen} />
      ) : (
        <p class="member-count muted">{count(stash.members.length, 'link')}</p>
      )}
      <Scroller label={`Links in ${stash.name}`} class="member-graph" element={circles} hasControls>
        <svg width={MARGIN_PX} height={shown.length * ROW_PX} aria-hidden="true">
          <path d={arcs} />
        </svg>
        {shown.map((member) => (
          <Circle
            key={member.url}
            circle={member}
            chosen={member === chosen}
            more={removal(member)}
            onChoose={() => choose(member.url)}
          >
            <span class="clipped">{displayName(member)}</span>
          </Circle>
        ))}
        {more}
      </Scroller>
    </>
  );
}

function arcsOf(members: readonly StashMember[]): string {
  const arcs = linkIndexes(members).flatMap((targets, from) =>
    targets.map((to) => {
      const rows = Math.abs(to - from);
      const width = ((MARGIN_PX - 4) * rows) / (rows + 2);
      return `M${MARGIN_PX},${(Math.min(from, to) + 0.5) * ROW_PX}a${width},${(rows * ROW_PX) / 2} 0 0 0 0,${rows * ROW_PX}`;
    }),
  );
  return [...new Set(arcs)].join('');
}
