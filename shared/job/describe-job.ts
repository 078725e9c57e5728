import { count } from '../text/format.ts';
import type { JobState, JobView } from './saved-job.ts';
import { formatServerUrl } from './server-address.ts';
import { describeRules } from './sync-rules.ts';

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

/** From where to where, such as `https://example.org/ → ~/Sitewake/example.org`. */
export function describeRoute({ job, place }: JobView): string {
  if (job.kind === 'mirror') return `${job.urls.length > 1 ? count(job.urls.length, 'page') : job.urls[0]} → ${place}`;
  const remote = formatServerUrl(job.server, job.remote);
  const route =
    job.direction === 'download'
      ? `${remote} → ${place}`
      : `${place} ${job.direction === 'both' ? '↔' : '→'} ${remote}`;
  return [route, ...describeRules(job)].join(' · ');
}
