import pLimit from 'p-limit';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../../../shared/text/format.ts';
import { askSiteAccess } from '../../messages/site-access.ts';
import { watchService } from '../../messages/watch.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { changeWatches } from '../../storage/watch/watches.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Field } from '../../ui/field.tsx';
import { IntervalSelect } from '../../ui/interval-select.tsx';
import { toast } from '../../ui/toast.tsx';
import { deleteWithUndo } from '../../ui/watch/actions.ts';
import { listOf } from './list-of.ts';

function BulkEditDialog({ ids, onClose }: { ids: readonly string[]; onClose(): void }): VNode {
  const [added, setAdded] = useState('');
  const [removed, setRemoved] = useState('');
  const [intervalMs, setIntervalMs] = useState(0);
  const run = (): unknown =>
    changeWatches(ids, ({ tags = [] }) => ({
      tags: [...new Set([...tags, ...listOf(added)])].filter((tag) => !listOf(removed).includes(tag)),
      ...(intervalMs > 0 && { intervalMs }),
    }));
  return (
    <Dialog title={`Edit ${count(ids.length, 'watch', 'watches')}`} submit={{ label: 'Save', run }} onClose={onClose}>
      <Field label="Add tags" hint="Separate them with commas.">
        <input value={added} onInput={(event) => setAdded(event.currentTarget.value)} />
      </Field>
      <Field label="Remove tags">
        <input value={removed} onInput={(event) => setRemoved(event.currentTarget.value)} />
      </Field>
      <Field label="How often">
        <IntervalSelect value={intervalMs} never="As before" onChange={setIntervalMs} />
      </Field>
    </Dialog>
  );
}

export function BulkBar({ rows }: { rows: readonly WatchRow[] }): VNode {
  const ids = rows.map(({ id }) => id);
  const refused = rows.filter(({ state }) => state.failure?.code === 'no-access').map(({ watch }) => watch.url);
  const [editing, setEditing] = useState(false);
  const [run, setRun] = useState<{ done: number; total: number; stop: AbortController }>();

  async function checkAll(): Promise<void> {
    const progress = { done: 0, total: ids.length, stop: new AbortController() };
    setRun(progress);
    const checks = pLimit(8).map(ids, async (id) => {
      if (progress.stop.signal.aborted) return undefined;
      const status = await watchService.checkInTurn(id);
      setRun({ ...progress, done: ++progress.done });
      return status;
    });
    const statuses = await checks.finally(() => setRun(undefined));
    const [changed, failed] = ['changed', 'failed'].map((kind) => statuses.filter((each) => each === kind).length);
    toast(`Checked ${count(progress.done, 'page')}: ${changed} changed, ${failed} failed`);
  }

  const actions: [label: string, run: () => unknown][] = [
    ['Check now', checkAll],
    ['Pause', () => changeWatches(ids, () => ({ paused: true }))],
    ['Resume', () => changeWatches(ids, () => ({ paused: false }))],
    ['Tags and interval', () => setEditing(true)],
    ['Delete', () => deleteWithUndo(rows)],
  ];
  if (refused.length > 0) actions.unshift(['Allow their sites', () => askSiteAccess(refused)]);
  return (
    <section class="card row bulk-bar" aria-label="Selected watches">
      {run ? (
        <>
          <strong>
            Checked {run.done} of {run.total}
          </strong>
          <progress aria-label="Checks" value={run.done} max={run.total} />
          <button type="button" onClick={() => run.stop.abort()}>
            Stop
          </button>
        </>
      ) : (
        <>
          <strong class="grow">{rows.length} selected</strong>
          {actions.map(([label, act]) => (
            <button key={label} type="button" class={label === 'Delete' ? 'danger' : undefined} onClick={act}>
              {label}
            </button>
          ))}
        </>
      )}
      {editing && <BulkEditDialog ids={ids} onClose={() => setEditing(false)} />}
    </section>
  );
}
