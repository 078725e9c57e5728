import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { folderOf } from '../../shared/job/browser-job.ts';
import type { ParamsOf } from '../../shared/protocol/method.ts';
import { Trouble } from '../../shared/trouble.ts';
import { isInside, resolveSymlinks } from '../files/paths.ts';
import { resolveAllowedFolder } from '../jobs/allowed-folders.ts';
import { readJob } from '../jobs/store.ts';
import { keepsSources } from '../mirror/copy/sources.ts';
import { startPageOf } from '../mirror/copy/start-page.ts';

export async function openCopy({ id, served, path }: ParamsOf<'jobs.open'>, signal: AbortSignal): Promise<string> {
  const { job } = await readJob(id);
  const folder = await resolveAllowedFolder(folderOf(job));
  const page = job.kind === 'mirror' && (path ?? (await startPageOf(folder, job.urls)));
  if (!page) throw new Trouble('no-copy', `There is no copy of this job's address in ${folder}. Run the job first.`);
  const file = join(folder, page);
  if (!existsSync(file) || !isInside(resolveSymlinks(file), folder)) {
    throw new Trouble('no-copy', `The copy in ${folder} no longer has ${page}.`);
  }
  if (!served && !keepsSources(folder)) return pathToFileURL(file).href;
  const server = await (await import('../serve/copy-server.ts')).serveCopy(folder, 0);
  signal.addEventListener('abort', () => server.close());
  return server.urlOf(page);
}
