import { readJobs } from '../../../jobs/store.ts';
import { viewOf } from '../../../jobs/view.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'jobs.list'> = async () => {
  const { jobs, unreadable } = await readJobs();
  return { jobs: await Promise.all(jobs.map(viewOf)), unreadable };
};
