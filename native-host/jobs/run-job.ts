import type { Job, SummaryOf } from '../../shared/job/job.ts';
import type { MirrorExtras } from '../../shared/job/mirror-job.ts';
import type { JobContext } from '../../shared/job/progress.ts';

/** Runs any job: from a command, WEBUTIL.INI or a form. It loads only the engine that the job needs. */
export async function runJob<Kind extends Job>(
  job: Kind,
  context: JobContext,
  extras?: MirrorExtras,
): Promise<SummaryOf<Kind>> {
  const summary =
    job.kind === 'mirror'
      ? (await import('../mirror/run-mirror.ts')).runMirror(job, context, extras)
      : (await import('../sync/run-sync.ts')).runSync(job, context);
  return (await summary) as SummaryOf<Kind>;
}
