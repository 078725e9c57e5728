import { type BrowserJob, folderOf, toRunnableJob, withFolder, withSecretsOf } from '../../shared/job/browser-job.ts';
import type { SyncJob } from '../../shared/job/sync-job.ts';
import { Trouble } from '../../shared/trouble.ts';
import { resolveAllowedFolder } from './allowed-folders.ts';
import { readJob } from './store.ts';

/** A job as a form holds it. With `id`, it is an edit of a saved one. */
export interface JobFormInput {
  readonly id?: string;
  readonly job: BrowserJob;
}

export async function withSavedSecrets({ id, job }: JobFormInput): Promise<BrowserJob> {
  return id ? withSecretsOf((await readJob(id)).job, job) : job;
}

/** The job with its saved secrets and the real path of its folder. Throws if that folder is not allowed. */
export async function resolveFormInput(input: JobFormInput): Promise<BrowserJob> {
  return withFolder(await withSavedSecrets(input), await resolveAllowedFolder(folderOf(input.job)));
}

export function asSync(input: BrowserJob): SyncJob {
  const job = toRunnableJob(input);
  if (job.kind === 'sync') return job;
  throw new Trouble('invalid', 'That is not a sync job.');
}
