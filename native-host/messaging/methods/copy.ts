import { folderOf } from '../../../shared/job/browser-job.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { resolveAllowedFolder } from '../../jobs/allowed-folders.ts';
import { editWatch, sendJobOutbox, sendTest, takeNotification } from '../../jobs/site-watch.ts';
import { readJob } from '../../jobs/store.ts';
import { readReports } from '../../mirror/changes/reports.ts';
import { CopySearch } from '../../search/copy-search.ts';
import type { AreaHandlers } from '../handler.ts';

/** Only the index that was used last stays in memory. */
let lastSearched: CopySearch | undefined;

async function copyFolderOf(id: string): Promise<string> {
  const { job } = await readJob(id);
  if (job.kind !== 'mirror') throw new Trouble('invalid', 'That is not a mirror.');
  return resolveAllowedFolder(folderOf(job));
}

export const handlers: AreaHandlers<'copy'> = {
  'copy.search': async ({ id, query, limit }) => {
    const folder = await copyFolderOf(id);
    if (lastSearched?.folder !== folder) lastSearched = new CopySearch(folder);
    return lastSearched.search(query, limit);
  },
  'copy.changes': async ({ id, at }) => {
    const reports = await readReports(await copyFolderOf(id));
    return {
      times: reports.map((report) => report.at),
      changes: reports.find((report) => report.at === at) ?? reports[0],
    };
  },
  'copy.watch': async (params) => void (await editWatch(params)),
  'copy.test-recipient': ({ id, recipient }) => sendTest(id, recipient),
  'copy.send-outbox': ({ id }, { signal }) => sendJobOutbox(id, signal),
  'copy.take-notification': ({ id }) => takeNotification(id),
};
