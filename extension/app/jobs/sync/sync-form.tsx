import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { BrowserSync, BrowserSyncInput } from '../../../../shared/job/browser-job.ts';
import { defaultSyncName } from '../../../../shared/job/describe-job.ts';
import { describeOneWayRules, describeRules } from '../../../../shared/job/sync-rules.ts';
import { tryOrUndefined } from '../../../../shared/try-or-undefined.ts';
import { changeJobs } from '../../../jobs/actions.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { Checkbox, Field, InputField, MoreOptions, Select } from '../../../ui/controls/field.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { useForm } from '../../../ui/hooks/use-form.ts';
import { goTo } from '../../route.ts';
import { FOLDER_HINT, type FormProps, ScheduleField } from '../form-parts.tsx';
import { ConnectionTest } from './connection-test.tsx';
import { PlanPreview } from './sync-preview.tsx';
import { maxBytesOf, rulesOfValues, ruleValuesOf, SyncRuleFields } from './sync-rule-fields.tsx';
import { ServerFields, ServerOptionFields, serverOfValues, serverValuesOf } from './sync-server-fields.tsx';

const DIRECTIONS = { upload: 'Upload to the server', download: 'Download from the server', both: 'Both ways' };

/** A connection test or preview. It is shown only while the form still holds the values in `tried`. */
interface SyncCheck {
  readonly kind: 'test' | 'plan';
  readonly tried: string;
  readonly at: number;
}

export function SyncForm({ editing, onClose }: FormProps<BrowserSync>): VNode {
  const before = editing?.job;
  const { values, bind, bindCheckbox } = useForm({
    ...ruleValuesOf(before),
    ...serverValuesOf(before),
    local: editing?.place ?? '',
    delete: before?.delete ?? false,
    name: editing?.name ?? '',
    everyMs: editing?.everyMs ?? 0,
  });
  const [check, setCheck] = useState<SyncCheck>();
  const rules = rulesOfValues(values, before);
  const inForce = describeRules({ ...rules, maxBytes: tryOrUndefined(() => maxBytesOf(values, before)) });
  const suspended = values.direction === 'both' ? describeOneWayRules(rules) : [];

  function draft(): { id?: string; job: BrowserSyncInput } {
    const { direction } = values;
    const job = {
      ...before,
      kind: 'sync',
      ...serverOfValues(values, before?.server),
      local: values.local.trim(),
      delete: values.delete && direction !== 'both',
      ...rules,
      maxBytes: maxBytesOf(values, before),
    } as const;
    return { id: editing?.id, job };
  }

  async function save(): Promise<void> {
    const { id, job } = draft();
    const saved = await changeJobs('jobs.save', {
      id,
      job,
      name: values.name.trim() || defaultSyncName(job),
      everyMs: values.everyMs,
    });
    goTo('jobs', saved.id);
  }

  const tried = JSON.stringify({ ...values, pin: undefined });
  const startCheck = (kind: SyncCheck['kind']) => (event: { currentTarget: HTMLButtonElement }) => {
    const { form } = event.currentTarget;
    const needed = kind === 'test' ? form?.querySelector<HTMLInputElement>('[name=address]') : form;
    if (needed?.reportValidity()) setCheck({ kind, tried, at: Date.now() });
  };
  /** A connection test uses no local folder, so there need be none yet. */
  const draftForTest: typeof draft = () => ({ ...draft(), job: { ...draft().job, local: '.' } });
  function trust(pin: string): void {
    bind('pin').onChange(pin);
    setCheck({ kind: 'test', tried, at: Date.now() });
  }
  const shown = check?.tried === tried ? check : undefined;

  return (
    <Dialog title={editing ? 'Edit sync' : 'New sync'} submit={{ label: 'Save', run: save }} onClose={onClose}>
      <ServerFields values={values} bind={bind} hasPassword={editing?.hasPassword} />
      <InputField
        label="Folder on this computer"
        hint={FOLDER_HINT}
        required
        spellcheck={false}
        placeholder="website"
        {...bind('local')}
      />
      <div class="job-pair">
        <Field label="Direction">
          <Select options={DIRECTIONS} {...bind('direction')} />
        </Field>
        <ScheduleField {...bind('everyMs')} />
      </div>
      {values.direction !== 'both' && (
        <Checkbox
          label={
            values.direction === 'upload'
              ? 'Delete on the server what I delete here'
              : 'Delete here what is deleted on the server'
          }
          {...bindCheckbox('delete')}
        />
      )}
      {inForce.length > 0 && <p class="notice">Rules: {inForce.join(' · ')}</p>}
      {suspended.length > 0 && <p class="notice warn">These rules hold one way only: {suspended.join(' · ')}</p>}
      <MoreOptions title="More options">
        <InputField label="Name" placeholder="Optional" {...bind('name')} />
        <SyncRuleFields form={{ values, bind, bindCheckbox }} before={before} />
        <ServerOptionFields values={values} bind={bind} bindCheckbox={bindCheckbox} />
      </MoreOptions>
      <div class="row">
        <Button label="Test connection" onClick={startCheck('test')} />
        <Button label="Preview" onClick={startCheck('plan')} />
      </div>
      {shown?.kind === 'test' && <ConnectionTest key={shown.at} draft={draftForTest} onTrust={trust} />}
      {shown?.kind === 'plan' && <PlanPreview key={shown.at} draft={draft} />}
    </Dialog>
  );
}
