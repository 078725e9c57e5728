import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { passwordOf, withoutSecrets } from '../../shared/job/browser-job.ts';
import type { JobView, SavedJob } from '../../shared/job/saved-job.ts';
import { readLive } from './live.ts';

/** The only form in which a job leaves the host. */
export async function viewOf(saved: SavedJob): Promise<JobView> {
  const { job, lastRun } = saved;
  const brief = lastRun && { ...lastRun, failed: undefined, skipped: undefined };
  return {
    ...saved,
    job: withoutSecrets(job),
    lastRun: brief,
    hasPassword: passwordOf(job) !== undefined,
    hasCopy: job.kind === 'mirror' && existsSync(join(job.folder, 'index.html')),
    live: await readLive(saved.id),
  };
}
