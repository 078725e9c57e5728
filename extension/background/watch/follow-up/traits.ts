import type { Snapshot } from '../../../../shared/html/snapshot.ts';
import { lacksTraits, learnTraits } from '../../../../shared/watch/learn-traits.ts';
import { commit } from '../../../storage/watch/histories.ts';
import { findSnapshot } from '../../../storage/watch/snapshots.ts';
import { getStoredWatch, type StoredWatch } from '../../../storage/watch/watches.ts';

/** Stores how a watch's picks look in a good copy, so that they are followed through one redesign after another. */
export async function updateTraits({ row: { id, watch } }: StoredWatch, copy: Snapshot): Promise<void> {
  const { rules = {} } = watch;
  if (!lacksTraits(rules) && !rules.picks?.length) return;
  const learned = await learnTraits(rules, copy);
  await commit(async (tx) => {
    const row = await tx.objectStore('watches').get(id);
    // The user may have picked anew meanwhile.
    if (!row || JSON.stringify(row.watch.rules) !== JSON.stringify(rules)) return;
    await tx.objectStore('watches').put({ ...row, watch: { ...row.watch, rules: learned }, hasTraits: true });
  });
}

/** Gives a watch of release 0.1.0 its traits from its last good copy, before a changed page can mislead it. */
export async function withTraits(stored: StoredWatch): Promise<StoredWatch> {
  const { row, history } = stored;
  const newest = history?.versions.at(-1);
  if (!newest || row.hasTraits || row.startsOver || !lacksTraits(row.watch.rules ?? {})) return stored;
  const copy = await findSnapshot(row.id, newest.at);
  if (copy) await updateTraits(stored, copy);
  return (await getStoredWatch(row.id)) ?? stored;
}
