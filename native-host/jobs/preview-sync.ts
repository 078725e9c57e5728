import type { JobContext } from '../../shared/job/progress.ts';
import { ITEMS_KEPT, runItemsOf } from '../../shared/job/run-items.ts';
import type { SyncAction, SyncSummary } from '../../shared/job/sync-job.ts';
import type { TextDifference } from '../../shared/job/text-difference.ts';
import type { SyncPreview } from '../../shared/protocol/areas/jobs.ts';
import type { CheckedParamsOf } from '../../shared/protocol/method.ts';
import { Trouble } from '../../shared/trouble.ts';
import { asSync, type JobFormInput, resolveFormInput } from './form-input.ts';
import { runJob } from './run-job.ts';

const ORDER: readonly SyncAction[] = ['delete-local', 'delete-remote', 'conflict', 'upload', 'download'];

const underWay = new Map<string, AbortController>();

async function dryRun(input: JobFormInput, signal: AbortSignal, differenceOf?: string): Promise<SyncSummary> {
  const job = { ...asSync(await resolveFormInput(input)), dryRun: true, differenceOf };
  const context: JobContext = {
    signal,
    source: 'form',
    isAttended: true,
    emit: () => undefined,
    confirm: async () => false,
  };
  const summary = await runJob(job, context);
  if (signal.aborted) throw new Trouble('stopped', 'The preview was stopped.');
  return summary;
}

export function stopPreview(preview: string): void {
  underWay.get(preview)?.abort();
}

/** `path` is only compared with those that the job's own scan finds, so it reaches no other file. */
export async function previewDifference(
  { path, ...input }: CheckedParamsOf<'jobs.difference'>,
  signal: AbortSignal,
): Promise<TextDifference> {
  const { plan, failed } = await dryRun(input, signal, path);
  const note = failed.find(({ item }) => item === path)?.reason ?? 'A sync would not replace this file now.';
  return plan?.find((step) => step.difference)?.difference ?? { lines: [], note };
}

export async function previewSync(
  { preview = crypto.randomUUID(), ...input }: CheckedParamsOf<'jobs.plan'>,
  signal: AbortSignal,
): Promise<SyncPreview> {
  const stopping = new AbortController();
  underWay.set(preview, stopping);
  const summary = await dryRun(input, AbortSignal.any([signal, stopping.signal])).finally(() =>
    underWay.delete(preview),
  );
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
