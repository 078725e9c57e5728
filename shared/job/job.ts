import * as v from 'valibot';
import { type MirrorJob, type MirrorSummary, mirrorJobSchema } from './mirror-job.ts';
import { type SyncJob, type SyncSummary, syncJobSchema } from './sync-job.ts';

/** What a command line, a block of WEBUTIL.INI and a form in the Jobs screen all become. */
export const jobSchema = v.variant('kind', [mirrorJobSchema, syncJobSchema]);

export type Job = MirrorJob | SyncJob;
export type SummaryOf<Kind extends Job> = Kind extends MirrorJob ? MirrorSummary : SyncSummary;
