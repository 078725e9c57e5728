import './edit-dialog.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../../../../shared/text/format.ts';
import type { WatchWithSecrets } from '../../../../shared/watch/watch.ts';
import { watchService } from '../../../messages/services.ts';
import { askSiteAccess } from '../../../messages/site-access.ts';
import type { WatchRow } from '../../../storage/tables/watches.ts';
import { changeWatches, getSecrets } from '../../../storage/watch/watches.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { Field, InputField, MoreOptions, Select } from '../../../ui/controls/field.tsx';
import { IntervalSelect } from '../../../ui/controls/interval-select.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { formOf, useForm } from '../../../ui/hooks/use-form.ts';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';
import { goTo } from '../../route.ts';
import { DeliveryFields } from './delivery-fields.tsx';
import { editOf, formValuesOf, type WatchFormValues } from './form-values.ts';
import { HoursFields, RequestFields } from './request-fields.tsx';
import { RuleFields } from './rule-fields.tsx';

const RENDER_MODES = {
  auto: 'Choose automatically',
  false: 'Fetch the page',
  true: 'Let its JavaScript draw it in a background tab',
};

const RULE_FIELDS: (keyof WatchFormValues)[] = [
  'only',
  'exclude',
  'picks',
  'ignoreWords',
  'ignoreLists',
  'ignoreBlocks',
  'additionsOnly',
];

async function save(id: string, changes: Partial<WatchFormValues>, stored: WatchWithSecrets): Promise<void> {
  const edit = editOf({ ...formValuesOf(stored), ...changes }, stored);
  const known = [stored.watch, ...(stored.secrets.webhooks ?? [])].map(({ url }) => url);
  const added = [edit, ...(edit.secrets?.webhooks ?? [])].map(({ url }) => url).filter((url) => !known.includes(url));
  if (added.length > 0) await askSiteAccess(added);
  await watchService.checkSelectors([...(edit.rules?.only ?? []), ...(edit.rules?.exclude ?? [])]);
  await changeWatches([id], () => edit);
  if (RULE_FIELDS.some((field) => field in changes)) void watchService.rulesChanged(id);
}

interface EditDialogProps {
  readonly row: WatchRow;
  /** Opens with the mail addresses and webhooks in view. */
  readonly atRecipients?: boolean;
  onClose(): void;
}

export function EditDialog({ row, atRecipients, onClose }: EditDialogProps): VNode | null {
  const stored = useLoaded([], async () => ({ watch: row.watch, secrets: await getSecrets(row.id) }));
  const { values: changes, set } = useForm<Partial<WatchFormValues>>({});
  const [needsPassword] = useState(row.state.failure?.code === 'signed-out');
  if (!stored) return null;
  const form = formOf({ ...formValuesOf(stored), ...changes }, set);
  const { values, bind } = form;
  const run = (): Promise<void> => save(row.id, changes, stored);
  async function pick(): Promise<void> {
    await run();
    onClose();
    await watchService.openAndPick(row.id);
  }
  async function editSteps(): Promise<void> {
    await run();
    onClose();
    goTo('watches', row.id, 'steps');
  }
  return (
    <Dialog title="Edit watch" submit={{ label: 'Save', run }} autocomplete="off" onClose={onClose}>
      <div class="stack watch-form">
        <InputField label="Name" {...bind('name')} />
        <InputField label="Address" {...bind('url')} />
        <div class="field-pair">
          <Field label="How often">
            <IntervalSelect {...bind('intervalMs')} />
          </Field>
          <InputField label="Tags" hint="Separate them with commas." {...bind('tags')} />
        </div>
        <RuleFields {...form} id={row.id} watch={stored.watch} onPick={pick} />
        <HoursFields {...form} />
        <DeliveryFields {...form} open={atRecipients} />
        <MoreOptions name="watch-form" title="JavaScript and password" open={needsPassword && !atRecipients}>
          <Field label="How to read it">
            <Select
              value={`${values.rendered ?? 'auto'}`}
              options={RENDER_MODES}
              onChange={(mode) => set({ rendered: mode === 'auto' ? undefined : mode === 'true' })}
            />
          </Field>
          <div class="row">
            <p class="grow hint">Clicks, typing or a sign-in can be done before the page is read.</p>
            <Button
              label={stored.watch.steps ? count(stored.watch.steps.length, 'step') : 'Add steps'}
              onClick={editSteps}
            />
          </div>
          <div class="field-pair">
            <InputField label="User name" {...bind('user')} />
            <InputField type="password" label="Password" {...bind('password')} />
          </div>
          <p class="hint">Only for Basic authentication. On sites with a login page, just sign in as usual.</p>
          <InputField
            label="Charset"
            hint="For a file that names none and shows wrong letters, such as windows-1251."
            {...bind('charset')}
          />
        </MoreOptions>
        <RequestFields {...form} />
      </div>
    </Dialog>
  );
}
