import { FileUp, HardDriveDownload, Plus } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ImportReport } from '../../../shared/protocol/areas/jobs.ts';
import { count } from '../../../shared/text/format.ts';
import { decodeLoosely } from '../../../shared/text/user-file.ts';
import { changeJobs } from '../../jobs/actions.ts';
import { jobService } from '../../messages/services.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Empty } from '../../ui/empty.tsx';
import { chooseFile } from '../../ui/files.ts';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { Notice } from '../../ui/notice.tsx';
import { Page } from '../page.tsx';
import { ItemGroups } from './item-groups.tsx';
import { JobList, showAllJobs } from './job-list.tsx';
import { MirrorForm } from './mirror/mirror-form.tsx';
import { SyncForm } from './sync/sync-form.tsx';

function Imported({ report: { added, notes }, onClose }: { report: ImportReport; onClose(): void }): VNode {
  return (
    <Dialog title={`Imported ${count(added.length, 'job')}`} onClose={onClose}>
      {added.length > 0 && (
        <p>
          Nothing has run yet. Relative paths and drive letters now lie in your Sitewake folder: open a job to check or
          change its folder.
        </p>
      )}
      <ItemGroups
        title="Notes"
        items={notes.map(({ item, reason }) => ({ heading: reason, name: item }))}
        total={notes.length}
      />
    </Dialog>
  );
}

export function JobsPage(): VNode {
  const list = useLoaded(['jobs'], () => jobService.list());
  const [dialog, setDialog] = useState<'mirror' | 'sync' | ImportReport>();
  function close(): void {
    setDialog(undefined);
    showAllJobs();
  }
  async function importFile(): Promise<void> {
    const file = await chooseFile();
    if (file) setDialog(await changeJobs('jobs.import', { fileName: file.name, text: decodeLoosely(file.bytes) }));
  }
  const actions = (
    <>
      <Button icon={FileUp} label="Import WEBUTIL.INI" class="quiet" onClick={importFile} />
      <div class="row">
        <Button icon={Plus} label="New sync" onClick={() => setDialog('sync')} />
        <Button icon={Plus} label="New mirror" class="primary" onClick={() => setDialog('mirror')} />
      </div>
    </>
  );
  return (
    <Page title="Jobs" actions={actions}>
      {list?.unreadable.map((message) => (
        <Notice key={message} tone="bad" text={message} />
      ))}
      {list?.jobs.length === 0 && (
        <Empty
          icon={HardDriveDownload}
          title="No jobs yet"
          text="A mirror keeps a site on this computer, to read offline. A sync keeps a folder and an FTP or SFTP server alike. You can also mirror the page that you are on from the toolbar."
        />
      )}
      {list?.jobs[0] && <JobList jobs={list.jobs} />}
      {dialog === 'mirror' && <MirrorForm onClose={close} />}
      {dialog === 'sync' && <SyncForm onClose={close} />}
      {typeof dialog === 'object' && <Imported report={dialog} onClose={close} />}
    </Page>
  );
}
