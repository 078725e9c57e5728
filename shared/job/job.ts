import type { MirrorJob, MirrorSummary } from './mirror-job.ts';
import type { SyncJob, SyncSummary } from './sync-job.ts';

/** What a command line, a block of WEBUTIL.INI and a form in the Jobs screen all become. */
export type Job = MirrorJob | SyncJob;
export type SummaryOf<Kind extends Job> = Kind extends MirrorJob ? MirrorSummary : SyncSummary;
