import { existsSync } from 'node:fs';
import { type BrowserJob, folderOf, withFolder } from '../../../../shared/job/browser-job.ts';
import { resolveFormInput } from '../../../jobs/form-input.ts';
import { newJobId, readJob, readJobs, withJobsLock, writeJob } from '../../../jobs/store.ts';
import { viewOf } from '../../../jobs/view.ts';
import type { Handler } from '../../handler.ts';

async function inOwnFolder(job: BrowserJob): Promise<BrowserJob> {
  const taken = new Set((await readJobs()).jobs.map((other) => folderOf(other.job)));
  let folder = folderOf(job);
  for (let number = 2; taken.has(folder) || existsSync(folder); number++) folder = `${folderOf(job)}-${number}`;
  return resolveFormInput({ job: withFolder(job, folder) });
}

function copyOf(job: BrowserJob): string | undefined {
  return job.kind === 'mirror' ? JSON.stringify([job.urls, job.folder]) : undefined;
}

export const handle: Handler<'jobs.save'> = ({ id, job: draft, name, everyMs, ownFolder, asSeen }) =>
  withJobsLock(async () => {
    const job = await resolveFormInput({ id, job: draft });
    const before = id ? await readJob(id) : undefined;
    const now = Date.now();
    const dueAt = everyMs === before?.everyMs ? before.dueAt : everyMs ? now + everyMs : undefined;
    const fixed = before ?? { id: newJobId(), createdAt: now, asSeen };
    // "Done" would be untrue of an address or a folder that has not been mirrored yet.
    const lastRun = before && copyOf(before.job) === copyOf(job) ? before.lastRun : undefined;
    return viewOf(
      await writeJob({ ...fixed, lastRun, name, job: ownFolder ? await inOwnFolder(job) : job, everyMs, dueAt }),
    );
  });
