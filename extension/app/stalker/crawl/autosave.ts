import type { MapPage, SiteMap } from '../../../../shared/map/site-map.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { deleteMap, loadMap, type StoredMap, storeMap } from '../../../storage/maps.ts';
import { showError } from '../../../ui/toast.tsx';

/** In `sessionStorage`, which lasts as long as the tab: the id of the map that it wrote, or empty if it has no map. */
const TAB_KEY = 'stalker-map';

/** A map is written under a new id after each load, since a duplicated tab begins with the same one. */
let written: { readonly of: SiteMap; readonly id: string; readonly pages: readonly MapPage[] } | undefined;
let restoredId: string | undefined;
let waiting: [SiteMap, StoredMap] | undefined;
let isWriting = false;
let hasWarned = false;

/** The tab's own map, or in a new tab the latest. */
export async function restoreMap(): Promise<StoredMap | undefined> {
  const id = sessionStorage.getItem(TAB_KEY);
  const map = id === '' ? undefined : await loadMap(id);
  restoredId = map?.id;
  return map;
}

async function write(of: SiteMap, map: StoredMap): Promise<void> {
  const { id, pages } = written?.of === of ? written : { id: crypto.randomUUID(), pages: [] };
  const replaced = sessionStorage.getItem(TAB_KEY);
  if (map.pages.length > 0) await storeMap(id, map, pages);
  written = { of, id, pages: map.pages };
  sessionStorage.setItem(TAB_KEY, map.pages.length > 0 ? id : '');
  if (replaced && replaced !== id) await deleteMap(replaced);
}

/** Stores the latest state of the map. Changes that come during a write are stored together after it. */
export async function autosave(of: SiteMap, map: StoredMap): Promise<void> {
  waiting = [of, map];
  if (isWriting) return;
  isWriting = true;
  while (waiting) {
    const next = waiting;
    waiting = undefined;
    await write(...next).catch(warn);
  }
  isWriting = false;
}

function warn(error: unknown): void {
  if (!hasWarned) showError(`This map will not outlast a reload. ${messageOf(error)}`);
  hasWarned = true;
}

/** Deletes the stored map that the tab still shows as it was loaded, though another tab may have written it. */
export async function forgetRestoredMap(): Promise<void> {
  if (restoredId && !written) await deleteMap(restoredId);
}
