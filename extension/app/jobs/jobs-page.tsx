import { ArrowLeftRight, FileUp, HardDriveDownload, Plus, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { describeRoute } from '../../../shared/job/describe-job.ts';
import type { ImportReport } from '../../../shared/protocol/areas/jobs.ts';
import { count } from '../../../shared/text/format.ts';
import { decodeUserFile } from '../../../shared/text/user-file.ts';
import { changeJobs, deleteJob, jobs } from '../../jobs/actions.ts';
import { JobButtons, type JobProps, JobStatus, StateBadge } from '../../jobs/job-status.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Empty } from '../../ui/empty.tsx';
import { chooseFile } from '../../ui/files.ts';
import { IconButton } from '../../ui/icon-button.tsx';
import { describeInterval } from '../../ui/interval-select.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { usePortion } from '../../ui/use-portion.tsx';
import { Page } from '../page.tsx';
import { hrefTo } from '../route.ts';
import { MirrorForm } from './mirror-form.tsx';
import { SyncForm } from './sync-form.tsx';

const SEARCH_FROM = 9;

function JobRow({ view }: JobProps): VNode {
  const Icon = view.job.kind === 'mirror' ? HardDriveDownload : ArrowLeftRight;
  return (
    <li class="job-row">
      <Icon size={18} class="muted" />
      <div class="job-text">
        <div class="row">
          <a class="clipped" href={hrefTo('jobs', view.id)}>
            {view.name}
          </a>
          <StateBadge view={view} />
          {view.everyMs > 0 && <span class="hint">{describeInterval(view.everyMs)}</span>}
        </div>
        <p class="hint clipped" title={describeRoute(view)}>
          {describeRoute(view)}
        </p>
        <JobStatus view={view} />
      </div>
      <div class="row">
        <JobButtons view={view} />
        <IconButton icon={Trash2} label={`Delete ${view.name}`} onClick={() => deleteJob(view)} />
      </div>
    </li>
  );
}

function Imported({ report: { added, notes }, onClose }: { report: ImportReport; onClose(): void }): VNode {
  return (
    <Dialog title={`Imported ${count(added.length, 'job')}`} onClose={onClose}>
      <p>
        Nothing has run yet. Relative paths and drive letters now lie in your Sitewake folder: open a job to check or
        change its folder.
      </p>
      {notes.map((note) => (
        <p key={note} class="notice">
          {note}
        </p>
      ))}
    </Dialog>
  );
}

export function JobsPage(): VNode {
  const list = useLoaded(['jobs'], () => jobs.list());
  const [dialog, setDialog] = useState<'mirror' | 'sync' | ImportReport>();
  const [search, setSearch] = useState('');
  const close = (): void => setDialog(undefined);
  async function importFile(): Promise<void> {
    const file = await chooseFile();
    if (file) setDialog(await changeJobs('jobs.import', { fileName: file.name, text: decodeUserFile(file.bytes) }));
  }
  const all = list?.jobs ?? [];
  const sought = search.trim().toLowerCase();
  const found = all.filter((view) => `${view.name} ${describeRoute(view)}`.toLowerCase().includes(sought));
  const [shown, more] = usePortion(found);
  const actions = (
    <>
      <button type="button" class="quiet" onClick={importFile}>
        <FileUp size={16} />
        Import WEBUTIL.INI
      </button>
      <button type="button" onClick={() => setDialog('sync')}>
        <Plus size={16} />
        New sync
      </button>
      <button type="button" class="primary" onClick={() => setDialog('mirror')}>
        <Plus size={16} />
        New mirror
      </button>
    </>
  );
  return (
    <Page title="Jobs" actions={actions}>
      {list?.unreadable.map((message) => (
        <p key={message} class="notice bad">
          {message}
        </p>
      ))}
      {list?.jobs.length === 0 && (
        <Empty
          icon={HardDriveDownload}
          title="No jobs yet"
          text="A mirror keeps a site on this computer, to read offline. A sync keeps a folder and an FTP server alike. You can also mirror the page that you are on from the toolbar."
        />
      )}
      {(all.length >= SEARCH_FROM || search) && (
        <input
          type="search"
          aria-label="Search jobs"
          placeholder={`Search ${count(all.length, 'job')}`}
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      {found.length > 0 && (
        <ul class="list" aria-label="Jobs">
          {shown.map((view) => (
            <JobRow key={view.id} view={view} />
          ))}
        </ul>
      )}
      {more}
      {found.length === 0 && sought && <p class="muted">No job matches that.</p>}
      {dialog === 'mirror' && <MirrorForm onClose={close} />}
      {dialog === 'sync' && <SyncForm onClose={close} />}
      {typeof dialog === 'object' && <Imported report={dialog} onClose={close} />}
    </Page>
  );
}
