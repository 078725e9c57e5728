import { formatBytes } from '../text/format.ts';
import type { SyncJob } from './sync-job.ts';

type SyncRules = Pick<SyncJob, 'direction'> &
  Partial<
    Pick<SyncJob, 'leading' | 'include' | 'exclude' | 'recursive' | 'overwrite' | 'rename' | 'maxBytes' | 'semaphore'>
  >;

/**
 * The patterns of the files that go up and down. A job that is changed from both ways to one keeps the pattern of its
 * source, or else the only one it has, so that it never takes in files that no pattern named.
 */
export function leadingPatterns({
  direction,
  leading: { local, remote } = {},
}: SyncRules): NonNullable<SyncJob['leading']> {
  if (direction === 'both') return { local, remote };
  return direction === 'upload' ? { local: local ?? remote } : { remote: remote ?? local };
}

/** Each rule in force, such as `only *.ZIP`. Empty for a job that takes all files. */
export function describeRules(job: SyncRules): string[] {
  const { include = [], exclude = [], maxBytes, semaphore } = job;
  const { local, remote } = leadingPatterns(job);
  const flows = [local && `uploads ${local}`, remote && `downloads ${remote}`].filter(Boolean).join(' and ');
  return [
    flows && `${flows} only`,
    include.length > 0 && `only ${include.join(', ')}`,
    exclude.length > 0 && `leaves out ${exclude.join(', ')}`,
    job.recursive === false && 'no subfolders',
    maxBytes !== undefined && `files up to ${formatBytes(maxBytes)}`,
    semaphore && `waits while ${semaphore.name} is there`,
    ...(job.direction === 'both' ? [] : describeOneWayRules(job)),
  ].flatMap((rule) => rule || []);
}

/** The rules that a job which goes both ways cannot follow. */
export function describeOneWayRules({ overwrite, rename }: SyncRules): string[] {
  return [
    overwrite === 'never' && 'never replaces a file',
    overwrite === 'always' && 'copies unchanged files too',
    rename && `renames to ${rename}`,
  ].flatMap((rule) => rule || []);
}
