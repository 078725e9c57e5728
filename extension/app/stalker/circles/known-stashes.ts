import { signal } from '@preact/signals';
import { onAnnounce } from '../../../storage/announce.ts';
import { allStashes } from '../../../storage/stashes.ts';
import type { StoredStash } from '../../../storage/tables/stashes.ts';
import type { StalkerWindow } from '../workspace/windows.ts';

/** Kept loaded, because a menu that names them opens synchronously. */
export const knownStashes = signal<readonly StoredStash[]>([]);

async function load(): Promise<void> {
  knownStashes.value = await allStashes();
}
onAnnounce('stashes', load);
void load();

export function stashOf({ does, stash }: StalkerWindow): StoredStash | undefined {
  return does === 'Stash' ? knownStashes.value.find(({ id }) => id === stash) : undefined;
}
