import { PROBLEMS_KEPT } from '../../../../shared/job/saved-job.ts';
import { asSync, completed } from '../../../jobs/draft.ts';
import { runJob } from '../../../jobs/run-job.ts';
import type { Handler } from '../../handler.ts';

const STEPS_SHOWN = 1000;

export const handle: Handler<'jobs.plan'> = async (draft, { signal }) => {
  const job = { ...asSync(await completed(draft)), dryRun: true };
  const context = { signal, emit: (): void => undefined, confirm: async (): Promise<boolean> => false };
  const { plan = [], unchanged, failed, skipped } = await runJob(job, context);
  const problems = [...failed, ...skipped].slice(0, PROBLEMS_KEPT);
  return { steps: plan.slice(0, STEPS_SHOWN), total: plan.length, unchanged, problems };
};
