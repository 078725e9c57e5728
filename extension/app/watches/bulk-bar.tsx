import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../../../shared/text/format.ts';
import { askSiteAccess } from '../../messages/site-access.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { changeWatches } from '../../storage/watch/watches.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Field, InputField } from '../../ui/controls/field.tsx';
import { IntervalSelect } from '../../ui/controls/interval-select.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { deleteWithUndo } from '../../ui/watch/actions.ts';
import { checkAll } from './bulk-checks.tsx';
import { splitList } from './split-list.ts';

function BulkEditDialog({ ids, onClose }: { ids: readonly string[]; onClose(): void }): VNode {
  const [added, setAdded] = useState('');
  const [removed, setRemoved] = useState('');
  const [intervalMs, setIntervalMs] = useState(0);
  const run = (): unknown =>
    changeWatches(ids, ({ tags = [] }) => ({
      tags: [...new Set([...tags, ...splitList(added)])].filter((tag) => !splitList(removed).includes(tag)),
      ...(intervalMs > 0 && { intervalMs }),
    }));
  return (
    <Dialog title={`Edit ${count(ids.length, 'watch', 'watches')}`} submit={{ label: 'Save', run }} onClose={onClose}>
      <InputField label="Add tags" hint="Separate them with commas." value={added} onChange={setAdded} />
      <InputField label="Remove tags" value={removed} onChange={setRemoved} />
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

  const actions: [label: string, run: () => unknown][] = [
    ['Check now', () => checkAll(rows)],
    ['Pause', () => changeWatches(ids, () => ({ paused: true }))],
    ['Resume', () => changeWatches(ids, () => ({ paused: false }))],
    ['Tags and interval', () => setEditing(true)],
    ['Delete', () => deleteWithUndo(rows)],
  ];
  if (refused.length > 0) actions.unshift(['Allow their sites', () => askSiteAccess(refused)]);
  return (
    <section class="card row bulk-bar" aria-label="Selected watches">
      <strong class="grow">{rows.length.toLocaleString('en')} selected</strong>
      {actions.map(([label, act]) => (
        <Button key={label} label={label} class={label === 'Delete' ? 'danger' : undefined} onClick={act} />
      ))}
      {editing && <BulkEditDialog ids={ids} onClose={() => setEditing(false)} />}
    </section>
  );
}
