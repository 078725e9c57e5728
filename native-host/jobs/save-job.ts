import { existsSync } from 'node:fs';
import { type BrowserJob, folderOf, withFolder } from '../../shared/job/browser-job.ts';
import type { SavedJob } from '../../shared/job/saved-job.ts';
import type { CheckedParamsOf } from '../../shared/protocol/method.ts';
import { resolveFormInput } from './form-input.ts';
import { newJobId, readJob, readJobs, withJobsLock, writeJob } from './store.ts';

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
