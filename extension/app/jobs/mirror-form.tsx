import type { VNode } from 'preact';
import type { CrawlScope } from '../../../shared/crawl/scope.ts';
import type { BrowserMirror } from '../../../shared/job/browser-job.ts';
import { folderFor } from '../../../shared/job/mirror-mode.ts';
import { parseWebUrl } from '../../../shared/net/address.ts';
import { askForLogin, changeJobs } from '../../jobs/actions.ts';
import { LevelSelect } from '../../jobs/level-select.tsx';
import { jobService } from '../../messages/services.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Checkbox, Field } from '../../ui/field.tsx';
import { editedGlobs, FOLDER_HINT, type FormProps, LoginFields, ScheduleField, useForm } from './form-parts.tsx';

const SCOPES: Readonly<Record<CrawlScope, string>> = {
  section: 'The page’s section',
  site: 'The whole site',
  domain: 'The site and its subdomains',
  next: 'The page and its next pages',
};

export function MirrorForm({ editing, onClose }: FormProps<BrowserMirror>): VNode {
  const before = editing?.job;
  const { values, set, bind } = useForm({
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
        <Field label="Addresses, one a line">
          <textarea required rows={5} wrap="off" {...bind('address')} />
        </Field>
      ) : (
        <Field label="Address">
          <input
            required
            inputMode="url"
            spellcheck={false}
            placeholder="https://example.org/docs/"
            {...bind('address')}
          />
        </Field>
      )}
      <div class="job-pair">
        <Field label="What to copy">
          <select {...bind('scope')}>
            {Object.entries(SCOPES).map(([scope, label]) => (
              <option key={scope} value={scope}>
                {label}
              </option>
            ))}
          </select>
        </Field>
        <Field label="Levels">
          <LevelSelect value={values.level} onChange={(level) => set({ level })} />
        </Field>
      </div>
      <Checkbox
        label="Use my login in this browser"
        checked={values.useLogin}
        onChange={(useLogin) => set({ useLogin })}
      />
      <Field label="Folder" hint={FOLDER_HINT}>
        <input spellcheck={false} placeholder="Named after the site" {...bind('folder')} />
      </Field>
      <div class="job-pair">
        <Field label="Name">
          <input placeholder="Optional" {...bind('name')} />
        </Field>
        <ScheduleField value={values.everyMs} onChange={(everyMs) => set({ everyMs })} />
      </div>
      <details>
        <summary>More options</summary>
        <div class="stack job-more">
          <div class="job-pair">
            <Field label="Leave out">
              <input spellcheck={false} placeholder="*.zip, *.mp4" {...bind('exclude')} />
            </Field>
            <Field label="Most pages">
              <input type="number" min={1} placeholder="No limit" {...bind('maxPages')} />
            </Field>
          </div>
          <Checkbox
            label="Ignore robots.txt: the site is mine, or its owner agrees"
            checked={values.ignoreRobots}
            onChange={(ignoreRobots) => set({ ignoreRobots })}
          />
          <LoginFields bind={bind} hasPassword={editing?.hasPassword} nobody="If the site asks in a pop-up" />
        </div>
      </details>
    </Dialog>
  );
}
