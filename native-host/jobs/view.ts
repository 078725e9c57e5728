import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, sep } from 'node:path';
import { describeRecipient } from '../../shared/delivery/message.ts';
import { folderOf, passwordOf, withoutSecrets } from '../../shared/job/browser-job.ts';
import type { JobView, SavedJob } from '../../shared/job/saved-job.ts';
import { readProgress } from './progress-file.ts';

/** The only form in which a job leaves the host. */
export async function viewOf(saved: SavedJob): Promise<JobView> {
  const { job, watch } = saved;
  const folder = folderOf(job);
  return {
    ...saved,
    job: withoutSecrets(job),
    watch: watch && {
      recipients: watch.recipients.map(describeRecipient),
      unshown: watch.unshown,
      error: watch.error,
      retryAt: watch.retryAt,
    },
    place: folder.startsWith(homedir() + sep) ? `~${folder.slice(homedir().length)}` : folder,
    hasPassword: passwordOf(job) !== undefined,
    hasCopy: job.kind === 'mirror' && existsSync(join(folder, 'index.html')),
    live: await readProgress(saved.id),
  };
}
