import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { JobView } from '../../../shared/job/saved-job.ts';
import type { JobTrash } from '../../../shared/protocol/areas/trash.ts';
import type { ParamsOf } from '../../../shared/protocol/method.ts';
import { count, formatBytes } from '../../../shared/text/format.ts';
import { messageOf } from '../../../shared/trouble.ts';
import { askHost } from '../../messages/host.ts';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { Notice } from '../../ui/notice.tsx';
import { formatDateTime } from '../../ui/time.tsx';
import { showError, toast } from '../../ui/toast.tsx';
import { type GroupedItem, ItemGroups } from './item-groups.tsx';

type RestoreChoice = Omit<ParamsOf<'trash.restore'>, 'id'>;

function whatFollows({ job }: JobView): string {
  if (job.kind === 'mirror') return 'The next update brings back the site’s own version of a file that it still has.';
  if (job.direction !== 'both' && job.overwrite === 'never') return 'This job then overwrites it on neither side.';
  return job.direction === 'download'
    ? 'The next sync brings back the server’s version of a file that it still has.'
    : 'The next sync takes it to the server.';
}

function itemsOf({ runs }: JobTrash, restore: (choice: RestoreChoice) => unknown): GroupedItem[] {
  return runs.flatMap(({ id: run, time, server, files }) => {
    const when = formatDateTime(time);
    return files.map(({ path, fate, bytes }) => ({
      group: `${run} ${fate}`,
      heading: `${fate === 'deleted' ? 'Deleted' : 'Replaced'} ${server ? `on ${server}` : 'here'} · ${when}`,
      name: path,
      detail: formatBytes(bytes),
      action: { label: 'Restore', run: () => restore({ run, fate, path }) },
      groupAction: { label: 'Restore all', run: () => restore({ run, fate }) },
    }));
  });
}

/** The versions that the job's runs have replaced or deleted, newest first. */
export function TrashSection({ view }: { view: JobView }): VNode {
  const { id, place, lastRun } = view;
  // Kept across reloads, so that the list holds its place and the keyboard's focus after a restore.
  const [trash, setTrash] = useState<JobTrash | string>();
  const reload = (): Promise<void> => askHost('trash.list', { id }).catch(messageOf).then(setTrash);
  useLoaded([], reload, [id, place, lastRun?.endedAt]);

  async function restore(choice: RestoreChoice): Promise<void> {
    const { restored, replaced, failures } = await askHost('trash.restore', { id, ...choice });
    const kept = replaced > 0 ? ' What was there is now in the trash.' : '';
    if (restored > 0) toast(`Restored ${choice.path ?? count(restored, 'file')} to ${place}.${kept}`);
    if (failures[0]) showError(failures.length > 1 ? `${failures.length} files failed. ${failures[0]}` : failures[0]);
    await reload();
  }

  const listing = typeof trash === 'object' ? trash : undefined;
  const items = useMemo(() => (listing ? itemsOf(listing, restore) : []), [listing]);
  return (
    <section class="card stack" aria-label="Trash">
      <h2>Trash</h2>
      {typeof trash === 'string' && <Notice text={trash} />}
      {listing && (
        <p class="hint">
          {listing.total === 0
            ? `Nothing yet. What a run replaces or deletes is kept here for ${listing.keptDays} days.`
            : `Kept for ${listing.keptDays} days. Restore copies a file to ${place}. ${whatFollows(view)}`}
        </p>
      )}
      <ItemGroups title="Versions" items={items} total={listing?.total ?? 0} />
    </section>
  );
}
