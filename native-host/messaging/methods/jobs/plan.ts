import type { JobContext } from '../../../../shared/job/progress.ts';
import { ITEMS_KEPT, itemsOf } from '../../../../shared/job/run-items.ts';
import type { SyncAction } from '../../../../shared/job/sync-job.ts';
import { asSync, resolveFormInput } from '../../../jobs/form-input.ts';
import { runJob } from '../../../jobs/run-job.ts';
import type { Handler } from '../../handler.ts';

const ORDER: readonly SyncAction[] = ['delete-local', 'delete-remote', 'conflict', 'upload', 'download'];

export const handle: Handler<'jobs.plan'> = async (draft, { signal }) => {
  const job = { ...asSync(await resolveFormInput(draft)), dryRun: true };
  const context: JobContext = { signal, source: 'form', emit: () => undefined, confirm: async () => false };
  const summary = await runJob(job, context);
  const { plan = [], uploaded, downloaded, deleted, unchanged } = summary;
  // So that a long plan is not cut off before its deletes.
  const steps = plan.toSorted((a, b) => ORDER.indexOf(a.action) - ORDER.indexOf(b.action)).slice(0, ITEMS_KEPT);
  return { steps, total: plan.length, counts: { uploaded, downloaded, deleted, unchanged }, items: itemsOf(summary) };
};
