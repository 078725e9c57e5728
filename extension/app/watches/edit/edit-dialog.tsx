import './edit-dialog.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { WatchWithSecrets } from '../../../../shared/watch/watch.ts';
import { askSiteAccess } from '../../../messages/site-access.ts';
import { watchService } from '../../../messages/watch.ts';
import type { WatchRow } from '../../../storage/tables/watches.ts';
import { changeWatches, getSecrets } from '../../../storage/watch/watches.ts';
import { Dialog } from '../../../ui/dialog.tsx';
import { Field } from '../../../ui/field.tsx';
import { IntervalSelect } from '../../../ui/interval-select.tsx';
import { useLoaded } from '../../../ui/use-loaded.ts';
import { DeliveryFields } from './delivery-fields.tsx';
import { FormSection, FormText, type WatchForm } from './form-controls.tsx';
import { editOf, formValuesOf, type WatchFormValues } from './form-values.ts';
import { RuleFields } from './rule-fields.tsx';

const RENDER_MODES = [
  [undefined, 'Choose automatically'],
  [false, 'Fetch the page'],
  [true, 'Let its JavaScript draw it in a background tab'],
] as const;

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
  const [changes, setChanges] = useState<Partial<WatchFormValues>>({});
  const [needsPassword] = useState(row.state.failure?.code === 'signed-out');
  if (!stored) return null;
  const values = { ...formValuesOf(stored), ...changes };
  const form: WatchForm = { values, set: (change) => setChanges((earlier) => ({ ...earlier, ...change })) };
  const run = (): Promise<void> => save(row.id, changes, stored);
  async function pick(): Promise<void> {
    await run();
    onClose();
    await watchService.openAndPick(row.id);
  }
  return (
    <Dialog title="Edit watch" submit={{ label: 'Save', run }} onClose={onClose}>
      <div class="stack watch-form">
        <FormText form={form} name="name" label="Name" />
        <FormText form={form} name="url" label="Address" />
        <div class="field-pair">
          <Field label="How often">
            <IntervalSelect value={values.intervalMs} onChange={(intervalMs) => form.set({ intervalMs })} />
          </Field>
          <FormText form={form} name="tags" label="Tags" hint="Separate them with commas." />
        </div>
        <RuleFields form={form} onPick={pick} />
        <DeliveryFields form={form} open={atRecipients} />
        <FormSection title="JavaScript and password" open={needsPassword && !atRecipients}>
          <Field label="How to read it">
            <select
              value={RENDER_MODES.findIndex(([rendered]) => rendered === values.rendered)}
              onChange={(event) => form.set({ rendered: RENDER_MODES[event.currentTarget.selectedIndex]?.[0] })}
            >
              {RENDER_MODES.map(([, label], index) => (
                <option key={label} value={index}>
                  {label}
                </option>
              ))}
            </select>
          </Field>
          <div class="field-pair">
            <FormText form={form} name="user" label="User name" />
            <FormText form={form} name="password" kind="password" label="Password" />
          </div>
          <p class="hint">Only for Basic authentication. On sites with a login page, just sign in as usual.</p>
          <FormText
            form={form}
            name="charset"
            label="Charset"
            hint="For a file that names none and shows wrong letters, such as windows-1251."
          />
        </FormSection>
      </div>
    </Dialog>
  );
}
