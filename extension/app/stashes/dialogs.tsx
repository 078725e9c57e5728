import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { StashMember } from '../../../shared/stash/stash.ts';
import { readUrlLines } from '../../../shared/stash/url-lines.ts';
import { oneLine } from '../../../shared/text/one-line.ts';
import { addToStash, changeMembers, putStash, renameStash } from '../../storage/stashes.ts';
import type { StoredStash } from '../../storage/tables/stashes.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Field } from '../../ui/field.tsx';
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
    const id = await putStash({ name: oneLine(name), members: [] });
    onMade?.(id);
  }
  return (
    <Dialog
      title={stash ? 'Rename the stash' : 'New stash'}
      submit={{ label: stash ? 'Rename' : 'Create', run }}
      onClose={onClose}
    >
      <Field label="Name">
        <input required pattern=".*\S.*" value={name} onInput={(event) => setName(event.currentTarget.value)} />
      </Field>
    </Dialog>
  );
}

export function AddDialog({ id, onClose }: Closable & { id: string }): VNode {
  const [text, setText] = useState('');
  const run = async (): Promise<void> => toastAdded(await addToStash({ id }, readUrlLines(text, 'Addresses')));
  return (
    <Dialog title="Add links" submit={{ label: 'Add', run }} onClose={onClose}>
      <Field label="Addresses" hint="One a line. A title may follow an address that starts with https://.">
        <textarea required rows={6} value={text} onInput={(event) => setText(event.currentTarget.value)} />
      </Field>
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
      <Field label="Title">
        <input value={title} onInput={(event) => setTitle(event.currentTarget.value)} />
      </Field>
      <Field label="Note">
        <textarea rows={4} value={note} onInput={(event) => setNote(event.currentTarget.value)} />
      </Field>
    </Dialog>
  );
}
