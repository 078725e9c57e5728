import type { JobContext } from '../../shared/job/progress.ts';
import { ITEMS_KEPT, runItemsOf } from '../../shared/job/run-items.ts';
import type { SyncAction } from '../../shared/job/sync-job.ts';
import type { SyncPreview } from '../../shared/protocol/areas/jobs.ts';
import { asSync, type JobFormInput, resolveFormInput } from './form-input.ts';
import { runJob } from './run-job.ts';

const ORDER: readonly SyncAction[] = ['delete-local', 'delete-remote', 'conflict', 'upload', 'download'];

export async function previewSync(input: JobFormInput, signal: AbortSignal): Promise<SyncPreview> {
  const job = { ...asSync(await resolveFormInput(input)), dryRun: true };
  const context: JobContext = { signal, source: 'form', emit: () => undefined, confirm: async () => false };
  const summary = await runJob(job, context);
  const { plan = [], uploaded, downloaded, deleted, unchanged } = summary;
  // Deletes come first, so that they are still shown when a long plan is cut off.
  const steps = plan.toSorted((a, b) => ORDER.indexOf(a.action) - ORDER.indexOf(b.action)).slice(0, ITEMS_KEPT);
  return {
    steps,
    total: plan.length,
    counts: { uploaded, downloaded, deleted, unchanged },
    items: runItemsOf(summary),
  };
}
