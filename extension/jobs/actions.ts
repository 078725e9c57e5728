import { type JobView, usesLogin } from '../../shared/job/saved-job.ts';
import type { CallHost } from '../../shared/protocol/method.ts';
import { Trouble } from '../../shared/trouble.ts';
import type { jobMethods } from '../background/jobs/feature.ts';
import { remote } from '../messages/call.ts';
import { askHost } from '../messages/host.ts';
import { afterAccess, askSiteAccess } from '../messages/site-access.ts';
import { toast } from '../ui/toast.tsx';
import { loginSites } from './login-sites.ts';

export const jobs = remote<typeof jobMethods>('jobs');

/** The background's methods, after asking for the login at `urls`. Call it straight from a click. */
export function jobsWithLogin(urls: readonly string[]): typeof jobs {
  return remote<typeof jobMethods>('jobs', afterAccess(loginSites(urls), ['cookies']));
}

export async function askForLogin(urls: readonly string[]): Promise<void> {
  if (await askSiteAccess(loginSites(urls), ['cookies'])) return;
  throw new Trouble('no-access', 'Sitewake needs your permission to use your login at that site.');
}

/** A call to the host after which the screens and the alarm must look again. */
export const changeJobs: CallHost = async (method, params) => {
  const result = await askHost(method, params);
  await jobs.changed();
  return result;
};

export function runNow(view: JobView, how: 'run' | 'accept' = 'run'): Promise<unknown> {
  return (view.job.kind === 'mirror' && usesLogin(view) ? jobsWithLogin(view.job.urls) : jobs)[how](view.id);
}

export async function deleteJob({ id, name }: JobView): Promise<void> {
  await changeJobs('jobs.delete', { id });
  toast(`Deleted “${name}”. Its files stay where they are.`, () => changeJobs('jobs.restore', { id }));
}
