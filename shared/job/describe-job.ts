import { formatFtpUrl } from '../net/ftp-address.ts';
import { count } from '../text/format.ts';
import type { BrowserJob } from './browser-job.ts';
import type { JobState } from './saved-job.ts';

export const STATE_NAMES: Readonly<Record<JobState, string>> = {
  new: 'Not run yet',
  running: 'Running',
  asking: 'Needs an answer',
  interrupted: 'Interrupted',
  done: 'Done',
  partial: 'Done, with errors',
  failed: 'Failed',
  stopped: 'Stopped',
};

/** From where to where, such as `https://example.org/ → /home/ann/Sitewake/example.org`. */
export function describeRoute(job: BrowserJob): string {
  if (job.kind === 'mirror')
    return `${job.urls.length > 1 ? count(job.urls.length, 'page') : job.urls[0]} → ${job.folder}`;
  const remote = formatFtpUrl(job.server, job.remote);
  if (job.direction === 'download') return `${remote} → ${job.local}`;
  return `${job.local} ${job.direction === 'both' ? '↔' : '→'} ${remote}`;
}
