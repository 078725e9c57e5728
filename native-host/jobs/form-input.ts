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

/** The draft with its secrets and the real path of its folder, if that is allowed. */
export async function resolveFormInput(draft: JobFormInput): Promise<BrowserJob> {
  return withFolder(await withSavedSecrets(draft), await resolveAllowedFolder(folderOf(draft.job)));
}

export function asSync(draft: BrowserJob): SyncJob {
  const job = toRunnableJob(draft);
  if (job.kind === 'sync') return job;
  throw new Trouble('invalid', 'That is not a sync job.');
}
