import type { VNode } from 'preact';
import type { CrawlScope } from '../../../../shared/crawl/scope.ts';
import type { BrowserMirror } from '../../../../shared/job/browser-job.ts';
import { WARC_NAME } from '../../../../shared/job/mirror-job.ts';
import { folderFor } from '../../../../shared/job/mirror-mode.ts';
import { parseWebUrl } from '../../../../shared/net/address.ts';
import { askForLogin, changeJobs } from '../../../jobs/actions.ts';
import { LevelSelect } from '../../../jobs/level-select.tsx';
import { jobService } from '../../../messages/services.ts';
import { Checkbox, Field, InputField, MoreOptions, Select } from '../../../ui/controls/field.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { useForm } from '../../../ui/hooks/use-form.ts';
import { editedGlobs, FOLDER_HINT, type FormProps, LoginFields, ScheduleField } from '../form-parts.tsx';

const SCOPES: Readonly<Record<CrawlScope, string>> = {
  section: 'The page’s section',
  site: 'The whole site',
  domain: 'The site and its subdomains',
  next: 'The page and its next pages',
};

export function MirrorForm({ editing, onClose }: FormProps<BrowserMirror>): VNode {
  const before = editing?.job;
  const { values, bind, bindCheckbox } = useForm({
    address: before?.urls.join('\n') ?? '',
    scope: before?.scope ?? 'section',
    level: before?.level,
    useLogin: before?.useLogin ?? false,
    folder: editing?.place ?? '',
    name: editing?.name ?? '',
    everyMs: editing?.everyMs ?? 0,
    exclude: before?.exclude?.join(', ') ?? '',
    maxPages: String(before?.maxPages ?? ''),
    ignoreRobots: before?.ignoreRobots ?? false,
    warc: before?.warc ?? false,
    drawsAll: before?.render === 'always',
    user: before?.login?.user ?? '',
    password: '',
  });

  async function save(): Promise<void> {
    const { address, scope, level, useLogin, user, password, everyMs } = values;
    const urls = address
      .trim()
      .split(/\s*\n\s*/)
      .map((line) => parseWebUrl(line).href);
    if (useLogin) await askForLogin(urls);
    const suggested = folderFor(urls[0] ?? '', scope === 'domain' ? 'site' : scope);
    const job: BrowserMirror = {
      askWhenLarge: true,
      ...before,
      ...{ kind: 'mirror', urls, scope, level, useLogin },
      folder: values.folder.trim() || suggested,
      exclude: editedGlobs(values.exclude, before?.exclude),
      maxPages: Number(values.maxPages) || undefined,
      ignoreRobots: values.ignoreRobots,
      warc: values.warc || undefined,
      render: values.drawsAll ? 'always' : before?.render === 'never' ? 'never' : undefined,
      login: user ? { user, password } : undefined,
    };
    const name = values.name.trim() || suggested;
    const { id } = await changeJobs('jobs.save', {
      id: editing?.id,
      name,
      job,
      everyMs,
      ownFolder: !values.folder.trim(),
    });
    if (!editing) await jobService.run(id);
  }

  return (
    <Dialog
      title={editing ? 'Edit mirror' : 'New mirror'}
      submit={{ label: editing ? 'Save' : 'Start', run: save }}
      onClose={onClose}
    >
      {before?.urls[1] ? (
        <InputField label="Addresses, one a line" required rows={5} wrap="off" {...bind('address')} />
      ) : (
        <InputField
          label="Address"
          required
          inputMode="url"
          spellcheck={false}
          placeholder="https://example.org/docs/"
          {...bind('address')}
        />
      )}
      <div class="job-pair">
        <Field label="What to copy">
          <Select options={SCOPES} {...bind('scope')} />
        </Field>
        <Field label="Levels">
          <LevelSelect aria-label="Levels" {...bind('level')} />
        </Field>
      </div>
      <Checkbox label="Use my login in this browser" {...bindCheckbox('useLogin')} />
      <InputField
        label="Folder"
        hint={FOLDER_HINT}
        spellcheck={false}
        placeholder="Named after the site"
        {...bind('folder')}
      />
      <div class="job-pair">
        <InputField label="Name" placeholder="Optional" {...bind('name')} />
        <ScheduleField {...bind('everyMs')} />
      </div>
      <MoreOptions title="More options">
        <div class="job-pair">
          <InputField label="Leave out" spellcheck={false} placeholder="*.zip, *.mp4" {...bind('exclude')} />
          <InputField label="Most pages" type="number" min={1} placeholder="No limit" {...bind('maxPages')} />
        </div>
        <Checkbox label="Ignore robots.txt: the site is mine, or its owner agrees" {...bindCheckbox('ignoreRobots')} />
        <Checkbox label={`Also keep a web archive, as ${WARC_NAME} in the folder`} {...bindCheckbox('warc')} />
        <Checkbox label="Draw every page with its scripts, also with my login" {...bindCheckbox('drawsAll')} />
        <LoginFields bind={bind} hasPassword={editing?.hasPassword} nobody="If the site asks in a pop-up" />
      </MoreOptions>
    </Dialog>
  );
}
