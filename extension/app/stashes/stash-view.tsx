import { Download, Ellipsis, FileUp, PanelsTopLeft, Pencil, Plus, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { stashMethods } from '../../background/stash/feature.ts';
import { remote } from '../../messages/call.ts';
import { afterAccess } from '../../messages/site-access.ts';
import { addToStash } from '../../storage/stashes.ts';
import type { StoredStash } from '../../storage/tables/stashes.ts';
import { IconButton } from '../../ui/icon-button.tsx';
import { type Menu, openMenu } from '../../ui/menu.tsx';
import { chooseStashFile, removeStash, saveItems, toastAdded } from './actions.ts';
import { AddDialog, NameDialog } from './dialogs.tsx';
import { Members } from './members.tsx';
import { watchAndMirror } from './watch-and-mirror.ts';

export function StashView({ stash }: { stash: StoredStash }): VNode {
  const { id, name, members } = stash;
  const [dialog, setDialog] = useState<'add' | 'rename'>();
  const close = (): void => setDialog(undefined);

  async function addTabs(): Promise<void> {
    toastAdded(await remote<typeof stashMethods>('stash', afterAccess([], ['tabs'])).addOpenTabs({ id }));
  }
  async function addFile(): Promise<void> {
    const file = await chooseStashFile();
    if (file) toastAdded(await addToStash({ id }, file.members));
  }
  const adding: Menu = [
    [
      { label: 'Addresses…', icon: Plus, run: () => setDialog('add') },
      { label: 'All open tabs', icon: PanelsTopLeft, run: addTabs },
      { label: 'From a file…', icon: FileUp, run: addFile },
    ],
  ];
  const more = (): Menu => [
    watchAndMirror(members, name),
    [
      { label: 'Rename…', icon: Pencil, run: () => setDialog('rename') },
      { label: 'Delete the stash', icon: Trash2, run: () => removeStash(id) },
    ],
  ];

  return (
    <section class="stack" aria-label={name}>
      <div class="row">
        <h2 class="grow clipped">{name}</h2>
        <button type="button" aria-haspopup="menu" onClick={(event) => openMenu(event, 'Add', adding)}>
          <Plus size={16} />
          Add
        </button>
        <button type="button" aria-haspopup="menu" onClick={(event) => openMenu(event, 'Export', [saveItems(stash)])}>
          <Download size={16} />
          Export
        </button>
        <IconButton icon={Ellipsis} label="More for this stash" onClick={(event) => openMenu(event, name, more())} />
      </div>
      {members.length > 0 ? (
        <Members stash={stash} />
      ) : (
        <p class="card muted">
          Nothing here yet. Choose Stash in the toolbar button, right-click a link on any page, or use Add.
        </p>
      )}
      {dialog === 'add' && <AddDialog id={id} onClose={close} />}
      {dialog === 'rename' && <NameDialog stash={stash} onClose={close} />}
    </section>
  );
}
