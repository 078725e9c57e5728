import { FileCode, FileText, Save } from 'lucide-preact';
import { displayName, movedTo, type Stash, type StashMember } from '../../../shared/stash/stash.ts';
import { readStashFile, writeStx } from '../../../shared/stash/stash-file.ts';
import { stashAsHtml, stashAsMarkdown } from '../../../shared/stash/stash-page.ts';
import { count, shorten } from '../../../shared/text/format.ts';
import { decodeLoosely, decodeUserFile } from '../../../shared/text/user-file.ts';
import {
  type AddedLinks,
  addToStash,
  allStashes,
  changeMembers,
  createStash,
  deleteStash,
  removeFromStash,
  stashNamed,
  undeleteStash,
} from '../../storage/stashes.ts';
import type { StoredStash } from '../../storage/tables/stashes.ts';
import type { MenuItem } from '../../ui/controls/menu.tsx';
import { chooseFile, saveFile } from '../../ui/files.ts';
import { toast } from '../../ui/toast.tsx';

export function saveItems(stash: Stash): MenuItem[] {
  const { name } = stash;
  return [
    { label: 'Save as .stx', icon: Save, run: () => saveFile(`${name}.stx`, writeStx(stash)) },
    { label: 'Save as HTML', icon: FileCode, run: () => saveFile(`${name}.html`, stashAsHtml(stash), 'text/html') },
    {
      label: 'Save as Markdown',
      icon: FileText,
      run: () => saveFile(`${name}.md`, stashAsMarkdown(stash), 'text/markdown'),
    },
  ];
}

/** Undefined when the user cancels. */
export async function chooseStashFile(): Promise<Stash | undefined> {
  const file = await chooseFile();
  if (!file) return undefined;
  // An .stx file of 1997 has a message of its own.
  return readStashFile((/\.stx$/i.test(file.name) ? decodeLoosely : decodeUserFile)(file.bytes, file.name), file.name);
}

/** Makes a stash of a file that the user picks, and gives its id. A stash of that name gets the links that it lacks. */
export async function openStashFile(): Promise<string | undefined> {
  const stash = await chooseStashFile();
  if (!stash) return undefined;
  const existing = stashNamed(await allStashes(), stash.name);
  if (existing) {
    toastAdded(await addToStash({ id: existing.id }, stash.members));
    return existing.id;
  }
  const id = await createStash(stash);
  toast(`Opened ${stash.name}, with ${count(stash.members.length, 'link')}.`, () => deleteStash(id));
  return id;
}

export function toastAdded({ stash, urls }: AddedLinks): void {
  if (urls.length === 0) toast(`Already in ${stash.name}.`);
  else toast(`Added ${count(urls.length, 'link')} to ${stash.name}.`, () => removeFromStash(stash.id, urls));
}

export async function removeMember({ id, members }: StoredStash, member: StashMember): Promise<void> {
  await removeFromStash(id, [member.url]);
  toast(`Removed ${shorten(displayName(member), 60)}.`, () =>
    changeMembers(id, (now) => movedTo(now, member, members.indexOf(member))),
  );
}

export async function removeStash(id: string): Promise<void> {
  const stash = await deleteStash(id);
  if (stash) toast(`Deleted ${stash.name}.`, () => undeleteStash(stash));
}
