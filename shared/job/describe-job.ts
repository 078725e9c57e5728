import { count, shorten } from '../text/format.ts';
import type { BrowserSyncInput } from './browser-job.ts';
import { describeLimits } from './mirror-mode.ts';
import type { JobState, JobView, RunRecord } from './saved-job.ts';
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

/** How a run went, led by the reason if it stopped early. The first release kept that as the first note. */
export function describeRun({ outcome, notes, stopReason = notes[0], text }: RunRecord): string {
  return outcome === 'stopped' && stopReason ? `${stopReason} ${text}` : text;
}

/** For a sync that was given no name, such as `website to example.org/www`. */
export function defaultSyncName({
  local,
  direction,
  server,
  remote = '',
}: Pick<BrowserSyncInput, 'local' | 'direction' | 'server' | 'remote'>): string {
  const folder = local.split(/[/\\]/).findLast(Boolean) ?? local;
  const place = [server.host, ...remote.split('/')].filter(Boolean).join('/');
  return shorten(`${folder} ${{ upload: 'to', download: 'from', both: 'with' }[direction]} ${place}`, 120);
}

/** From where to where, such as `https://example.org/ → ~/Sitewake/example.org`. */
export function describeRoute({ job, place }: JobView): string {
  if (job.kind === 'mirror') {
    const source = job.urls.length > 1 ? count(job.urls.length, 'page') : job.urls[0];
    return [`${source} → ${place}`, ...describeLimits(job)].join(' · ');
  }
  const remote = formatServerUrl(job.server, job.remote);
  const route =
    job.direction === 'download'
      ? `${remote} → ${place}`
      : `${place} ${job.direction === 'both' ? '↔' : '→'} ${remote}`;
  return [route, ...describeRules(job)].join(' · ');
}
