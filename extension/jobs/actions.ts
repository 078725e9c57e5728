import { type JobView, usesLogin } from '../../shared/job/saved-job.ts';
import type { CallHost } from '../../shared/protocol/method.ts';
import { Trouble } from '../../shared/trouble.ts';
import { askHost } from '../messages/host.ts';
import { loginSites } from '../messages/login-sites.ts';
import { jobService, jobServiceWithLogin } from '../messages/services.ts';
import { askSiteAccess } from '../messages/site-access.ts';
import { toast } from '../ui/toast.tsx';

export async function askForLogin(urls: readonly string[]): Promise<void> {
  if (await askSiteAccess(loginSites(urls), ['cookies'])) return;
  throw new Trouble('no-access', 'Sitewake needs your permission to use your login at that site.');
}

/** A call to the host after which the screens and the alarm must look again. */
export const changeJobs: CallHost = async (method, params) => {
  const result = await askHost(method, params);
  await jobService.changed();
  return result;
};

export function runNow(view: JobView, how: 'run' | 'accept' = 'run'): Promise<unknown> {
  return (view.job.kind === 'mirror' && usesLogin(view) ? jobServiceWithLogin(view.job.urls) : jobService)[how](
    view.id,
  );
}

export async function deleteJob({ id, name }: JobView): Promise<void> {
  await changeJobs('jobs.delete', { id });
  toast(`Deleted “${name}”. Its files stay where they are.`, () => changeJobs('jobs.restore', { id }));
}
