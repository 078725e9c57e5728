import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { folderOf } from '../../../../shared/job/browser-job.ts';
import { Trouble } from '../../../../shared/trouble.ts';
import { allowedPlace } from '../../../jobs/allowed-folders.ts';
import { readJob } from '../../../jobs/store.ts';
import { viewOf } from '../../../jobs/view.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'jobs.open'> = async ({ id, served }, { signal }) => {
  const { job, hasCopy } = await viewOf(await readJob(id));
  const folder = await allowedPlace(folderOf(job));
  if (!hasCopy) throw new Trouble('no-copy', `There is no copy in ${folder}. Run the job first.`);
  if (!served) return pathToFileURL(join(folder, 'index.html')).href;
  const server = await (await import('../../../serve/copy-server.ts')).serveCopy(folder, 0);
  signal.addEventListener('abort', () => server.close());
  return server.url;
};
