import { Download, Ellipsis, FileUp, PanelsTopLeft, Pencil, Plus, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { stashServiceWithTabs } from '../../messages/services.ts';
import { addToStash } from '../../storage/stashes.ts';
import type { StoredStash } from '../../storage/tables/stashes.ts';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { type Menu, openMenu } from '../../ui/controls/menu.tsx';
import { chooseStashFile, removeStash, saveItems, toastAdded } from './actions.ts';
import { AddLinksDialog, NameDialog } from './dialogs.tsx';
import { Members } from './members.tsx';
import { watchAndMirror } from './watch-and-mirror.ts';

export function StashView({ stash }: { stash: StoredStash }): VNode {
  const { id, name, members } = stash;
  const [dialog, setDialog] = useState<'add' | 'rename'>();
  const close = (): void => setDialog(undefined);

  async function addTabs(): Promise<void> {
    toastAdded(await stashServiceWithTabs.addOpenTabs({ id }));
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
        <Button icon={Plus} label="Add" aria-haspopup="menu" onClick={(event) => openMenu(event, 'Add', adding)} />
        <Button
          icon={Download}
          label="Export"
          aria-haspopup="menu"
          onClick={(event) => openMenu(event, 'Export', [saveItems(stash)])}
        />
        <IconButton icon={Ellipsis} label="More for this stash" onClick={(event) => openMenu(event, name, more())} />
      </div>
      {members.length > 0 ? (
        <Members stash={stash} />
      ) : (
        <p class="card muted">
          Nothing here yet. Choose Stash in the toolbar button, right-click a link on any page, or use Add.
        </p>
      )}
      {dialog === 'add' && <AddLinksDialog id={id} onClose={close} />}
      {dialog === 'rename' && <NameDialog stash={stash} onClose={close} />}
    </section>
  );
}
