import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { StashMember } from '../../../shared/stash/stash.ts';
import { readUrlLines } from '../../../shared/stash/url-lines.ts';
import { oneLine } from '../../../shared/text/one-line.ts';
import { addToStash, changeMembers, createStash, renameStash } from '../../storage/stashes.ts';
import type { StoredStash } from '../../storage/tables/stashes.ts';
import { InputField } from '../../ui/controls/field.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { toastAdded } from './actions.ts';

interface Closable {
  onClose(): void;
}

/** Renames `stash`, or else makes one. */
export function NameDialog({
  stash,
  onMade,
  onClose,
}: Closable & { stash?: StoredStash; onMade?(id: string): void }): VNode {
  const [name, setName] = useState(stash?.name ?? '');
  async function run(): Promise<void> {
    if (stash) return renameStash(stash.id, oneLine(name));
    const id = await createStash({ name: oneLine(name), members: [] });
    onMade?.(id);
  }
  return (
    <Dialog
      title={stash ? 'Rename the stash' : 'New stash'}
      submit={{ label: stash ? 'Rename' : 'Create', run }}
      onClose={onClose}
    >
      <InputField label="Name" required pattern=".*\S.*" value={name} onChange={setName} />
    </Dialog>
  );
}

export function AddLinksDialog({ id, onClose }: Closable & { id: string }): VNode {
  const [text, setText] = useState('');
  const run = async (): Promise<void> => toastAdded(await addToStash({ id }, readUrlLines(text, 'Addresses')));
  return (
    <Dialog title="Add links" submit={{ label: 'Add', run }} onClose={onClose}>
      <InputField
        label="Addresses"
        hint="One a line. A title may follow an address that starts with https://."
        required
        rows={6}
        value={text}
        onChange={setText}
      />
    </Dialog>
  );
}

export function MemberDialog({ id, member, onClose }: Closable & { id: string; member: StashMember }): VNode {
  const [title, setTitle] = useState(member.title);
  const [note, setNote] = useState(member.note);
  const edited = (each: StashMember): StashMember =>
    each.url === member.url ? { ...each, title: oneLine(title), note: note.trim() } : each;
  return (
    <Dialog
      title="Edit the link"
      submit={{ label: 'Save', run: () => changeMembers(id, (all) => all.map(edited)) }}
      onClose={onClose}
    >
      <p class="muted clipped">{member.url}</p>
      <InputField label="Title" value={title} onChange={setTitle} />
      <InputField label="Note" rows={4} value={note} onChange={setNote} />
    </Dialog>
  );
}
