import { existsSync } from 'node:fs';
import { type BrowserJob, folderOf, toRunnableJob, withFolder, withSecretsOf } from '../../shared/job/browser-job.ts';
import type { SavedJob } from '../../shared/job/saved-job.ts';
import type { SyncJob } from '../../shared/job/sync-job.ts';
import type { CheckedParamsOf } from '../../shared/protocol/method.ts';
import { Trouble } from '../../shared/trouble.ts';
import { resolveAllowedFolder } from './allowed-folders.ts';
import { newJobId, readJob, readJobs, withJobsLock, writeJob } from './store.ts';

/** A job as a form holds it. With `id`, it is an edit of a saved one. */
export type JobFormInput = CheckedParamsOf<'jobs.test-connection'>;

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

async function withUnusedFolder(job: BrowserJob): Promise<BrowserJob> {
  const taken = new Set((await readJobs()).jobs.map((other) => folderOf(other.job)));
  let folder = folderOf(job);
  for (let number = 2; taken.has(folder) || existsSync(folder); number++) folder = `${folderOf(job)}-${number}`;
  return resolveFormInput({ job: withFolder(job, folder) });
}

function mirrorTargetOf(job: BrowserJob): string | undefined {
  return job.kind === 'mirror' ? JSON.stringify([job.urls, job.folder]) : undefined;
}

export function saveJob({
  id,
  job: input,
  name,
  everyMs,
  ownFolder,
  asSeen,
}: CheckedParamsOf<'jobs.save'>): Promise<SavedJob> {
  return withJobsLock(async () => {
    const job = await resolveFormInput({ id, job: input });
    const before = id ? await readJob(id) : undefined;
    const now = Date.now();
    const dueAt = everyMs === before?.everyMs ? before.dueAt : everyMs ? now + everyMs : undefined;
    const identity = before ?? { id: newJobId(), createdAt: now, asSeen };
    // "Done" would be untrue of an address or a folder that has not been mirrored yet.
    const lastRun = before && mirrorTargetOf(before.job) === mirrorTargetOf(job) ? before.lastRun : undefined;
    return writeJob({ ...identity, lastRun, name, job: ownFolder ? await withUnusedFolder(job) : job, everyMs, dueAt });
  });
}
