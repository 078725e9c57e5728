import './watches.css';
import { Eye } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Empty } from '../../ui/empty.tsx';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { Page } from '../page.tsx';
import { goTo, hrefTo, type ScreenProps, useFocusOnReturn } from '../route.ts';
import { AddForm } from './add-form.tsx';
import { BulkProgress } from './bulk-checks.tsx';
import { FilterBar, filter, filtered } from './filter-bar.tsx';
import { ListActions } from './list-actions.tsx';
import { RedirectDialog } from './redirect-dialog.tsx';
import { useWatches } from './use-watches.ts';
import { WatchList } from './watch-list.tsx';
import { WhenChecksRun } from './when-checks-run.tsx';

/** `watches/ID` shows one watch, and `watches/ID/edit`, `…/recipients`, `…/fields`, `…/steps` or `…/redirect` adds a dialog. */
export function Screen({ path: [id, dialog] }: ScreenProps): VNode | null {
  const { rows, complete } = useWatches();
  const [editing, setEditing] = useState<string>();
  const isEditRoute = dialog === 'edit' || dialog === 'recipients';
  const wantsEditor = isEditRoute || editing !== undefined;
  const editor = useLoaded([], async () => (wantsEditor ? import('./edit/edit-dialog.tsx') : undefined), [wantsEditor]);
  const picker = useLoaded([], async () => (dialog === 'fields' ? import('./fields/fields-dialog.tsx') : undefined), [
    dialog,
  ]);
  const steps = useLoaded([], async () => (dialog === 'steps' ? import('./steps/steps-dialog.tsx') : undefined), [
    dialog,
  ]);
  useFocusOnReturn(complete);
  if (id && !complete) return null;
  const one = rows.find((row) => row.id === id);
  const edited = isEditRoute ? one : rows.find((row) => row.id === editing);
  const closeDialog = (): void => (dialog && id ? goTo('watches', id) : setEditing(undefined));
  return (
    <Page title="Watches" actions={<ListActions rows={rows} disabled={!complete} />}>
      {one ? <a href={hrefTo('watches')}>Show all watches</a> : <AddForm />}
      {complete && rows.length === 0 && (
        <Empty
          icon={Eye}
          title="Nothing is watched yet"
          text="Enter an address above, or click Sitewake’s toolbar button on any page."
        >
          <p class="hint">
            <WhenChecksRun />
          </p>
        </Empty>
      )}
      {rows.length > 0 && (
        <>
          {!one && <FilterBar rows={rows} complete={complete} />}
          <WatchList rows={one ? [one] : filtered(rows, filter.value)} complete={complete} onEdit={setEditing} />
        </>
      )}
      <BulkProgress />
      {edited && editor && (
        <editor.EditDialog key={edited.id} row={edited} atRecipients={dialog === 'recipients'} onClose={closeDialog} />
      )}
      {one && picker && <picker.FieldsDialog key={one.id} row={one} onClose={closeDialog} />}
      {id && steps && <steps.StepsDialog key={id} id={id} />}
      {one && dialog === 'redirect' && <RedirectDialog row={one} onClose={closeDialog} />}
    </Page>
  );
}
