import type { JobContext } from '../../../../shared/job/progress.ts';
import { kept } from '../../../../shared/job/run-record.ts';
import { asSync, completed } from '../../../jobs/draft.ts';
import { runJob } from '../../../jobs/run-job.ts';
import type { Handler } from '../../handler.ts';

const STEPS_SHOWN = 1000;

export const handle: Handler<'jobs.plan'> = async (draft, { signal }) => {
  const job = { ...asSync(await completed(draft)), dryRun: true };
  const context: JobContext = { signal, door: 'form', emit: () => undefined, confirm: async () => false };
  const { plan = [], uploaded, downloaded, deleted, unchanged, failed, skipped } = await runJob(job, context);
  const counts = { uploaded, downloaded, deleted, unchanged };
  const problems = kept([...failed, ...skipped]);
  return { steps: plan.slice(0, STEPS_SHOWN), total: plan.length, counts, problems };
};
