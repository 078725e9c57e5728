import type { VNode } from 'preact';
import type { BrowserSync } from '../../../../shared/job/browser-job.ts';
import { formatBytes, parseBytes } from '../../../../shared/text/format.ts';
import { Checkbox, Field, InputField, Select } from '../../../ui/controls/field.tsx';
import type { Form } from '../../../ui/hooks/use-form.ts';
import { editedGlobs } from '../form-parts.tsx';

const OVERWRITE = { changed: 'Replace it if it differs', never: 'Never overwrite it', always: 'Always replace it' };

interface SyncRuleValues extends Pick<BrowserSync, 'direction' | 'overwrite' | 'recursive'> {
  readonly include: string;
  readonly exclude: string;
  readonly rename: string;
  readonly maxSize: string;
  readonly uploadOnly: string;
  readonly downloadOnly: string;
  readonly semaphore: string;
}

type SyncFormRules = Pick<
  BrowserSync,
  'direction' | 'include' | 'exclude' | 'overwrite' | 'recursive' | 'rename' | 'leading' | 'semaphore'
>;

export function ruleValuesOf(job?: BrowserSync): SyncRuleValues {
  return {
    direction: job?.direction ?? 'upload',
    include: job?.include.join(', ') ?? '',
    exclude: job?.exclude.join(', ') ?? '',
    overwrite: job?.overwrite ?? 'changed',
    recursive: job?.recursive ?? true,
    rename: job?.rename ?? '',
    maxSize: job?.maxBytes === undefined ? '' : formatBytes(job.maxBytes),
    uploadOnly: job?.leading?.local ?? '',
    downloadOnly: job?.leading?.remote ?? '',
    semaphore: job?.semaphore?.name ?? '',
  };
}

export function rulesOfValues(values: SyncRuleValues, before?: BrowserSync): SyncFormRules {
  const { direction, overwrite, recursive } = values;
  const [local, remote, rename, semaphore] = [
    values.uploadOnly,
    values.downloadOnly,
    values.rename,
    values.semaphore,
  ].map((text) => text.trim() || undefined);
  return {
    ...{ direction, overwrite, recursive, rename },
    include: editedGlobs(values.include, before?.include),
    exclude: editedGlobs(values.exclude, before?.exclude),
    leading: local || remote ? { local, remote } : undefined,
    semaphore: semaphore && before?.semaphore ? { ...before.semaphore, name: semaphore } : undefined,
  };
}

/** Throws for a size that cannot be read. The field shows a rounded size, so an untouched one keeps the exact. */
export function maxBytesOf({ maxSize }: SyncRuleValues, before?: BrowserSync): number | undefined {
  if (maxSize === ruleValuesOf(before).maxSize) return before?.maxBytes;
  return maxSize.trim() ? parseBytes(maxSize) : undefined;
}

interface SyncRuleFieldsProps {
  readonly form: Pick<Form<SyncRuleValues>, 'values' | 'bind' | 'bindCheckbox'>;
  readonly before?: BrowserSync;
}

/** The rules that only an imported job can have get a field only there. */
export function SyncRuleFields({ form: { values, bind, bindCheckbox }, before }: SyncRuleFieldsProps): VNode {
  const syntax = before?.patterns === 'dos' ? 'DOS wildcards' : 'As in .gitignore';
  return (
    <>
      <div class="job-pair">
        <InputField label="Only these files" spellcheck={false} placeholder="All" {...bind('include')} />
        <InputField
          label="Leave out"
          hint={`${syntax}. The folder’s .sitewakeignore counts too.`}
          spellcheck={false}
          placeholder="*.psd, drafts/"
          {...bind('exclude')}
        />
      </div>
      {before?.leading && (
        <div class="job-pair">
          <InputField label="Files that go up" spellcheck={false} {...bind('uploadOnly')} />
          <InputField label="Files that come down" spellcheck={false} {...bind('downloadOnly')} />
        </div>
      )}
      {values.direction !== 'both' && (
        <div class="job-pair">
          <Field label="If a file is there already">
            <Select options={OVERWRITE} {...bind('overwrite')} />
          </Field>
          <InputField
            label="Rename copies to"
            spellcheck={false}
            placeholder="Same name, or as in *.bak"
            {...bind('rename')}
          />
        </div>
      )}
      <div class="job-pair">
        <InputField
          label="Largest file"
          spellcheck={false}
          placeholder="No limit, or as in 20 MB"
          {...bind('maxSize')}
        />
        {before?.semaphore && (
          <InputField label="Wait while this file is there" spellcheck={false} {...bind('semaphore')} />
        )}
      </div>
      <Checkbox label="Include subfolders" {...bindCheckbox('recursive')} />
    </>
  );
}
