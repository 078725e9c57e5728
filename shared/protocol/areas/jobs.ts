import * as v from 'valibot';
import { browserJobSchema } from '../../job/browser-job.ts';
import { mirrorExtrasSchema, type ReplacedCookie } from '../../job/mirror-job.ts';
import type { JobSummary, Problem } from '../../job/progress.ts';
import type { RunItems } from '../../job/run-items.ts';
import { intervalSchema, JOB_COMMANDS, type JobView, jobIdSchema } from '../../job/saved-job.ts';
import type { ConnectionReport, SyncStep } from '../../job/sync-job.ts';
import type { TextDifference } from '../../job/text-difference.ts';
import { resultType } from '../message.ts';

export interface JobListing {
  readonly jobs: readonly JobView[];
  /** A message for each job file that cannot be opened. */
  readonly unreadable: readonly string[];
}

export interface JobDetails {
  readonly view: JobView;
  /** The end of the log. */
  readonly log: string;
  readonly logFile: string;
  /** A line for crontab, or on Windows a command for the Task Scheduler, that runs this job when it is due. */
  readonly cronLine: string;
}

export interface SyncPreview {
  /** A long plan is cut short. `total` counts all its steps. */
  readonly steps: readonly SyncStep[];
  readonly total: number;
  readonly counts: Pick<JobSummary, 'uploaded' | 'downloaded' | 'deleted' | 'unchanged'>;
  readonly items: RunItems;
}

export interface ImportReport {
  readonly added: readonly Pick<JobView, 'id' | 'name'>[];
  /** Each `item` is the name of a job. */
  readonly notes: readonly Problem[];
}

const id = jobIdSchema;
const one = v.object({ id });
/** With `id`, a missing password is that of the saved job. */
const formInput = v.object({ id: v.optional(id), job: browserJobSchema });

export const methods = {
  'jobs.list': { params: v.object({}), result: resultType<JobListing>() },
  'jobs.details': { params: one, result: resultType<JobDetails>() },
  /** What the last run failed at or skipped. */
  'jobs.items': { params: one, result: resultType<RunItems | undefined>() },
  'jobs.save': {
    params: v.object({
      ...formInput.entries,
      name: v.pipe(v.string(), v.trim(), v.nonEmpty(), v.maxLength(300)),
      everyMs: v.optional(intervalSchema, 0),
      /** When the folder is taken, a number is added to its name. */
      ownFolder: v.optional(v.boolean()),
      asSeen: v.optional(v.boolean()),
    }),
    result: resultType<JobView>(),
  },
  'jobs.delete': { params: one, result: resultType() },
  'jobs.restore': { params: one, result: resultType() },
  /** Answers when the run has ended, or with nothing when `ifDue` is set and the job is not due. */
  'jobs.run': {
    params: v.object({ id, ifDue: v.optional(v.boolean()), extras: v.optional(mirrorExtrasSchema) }),
    result: resultType<JobView | undefined>(),
  },
  'jobs.tell': { params: v.object({ id, word: v.picklist(JOB_COMMANDS) }), result: resultType() },
  /**
   * The address of a mirror's copy: its file, or one on loopback that lasts as long as the host, with `served` or
   * where the site's scripts need a server. `path` picks a page.
   */
  'jobs.open': {
    params: v.object({ id, served: v.boolean(), path: v.optional(v.string()) }),
    result: resultType<string>(),
  },
  'jobs.test-connection': { params: formInput, result: resultType<ConnectionReport>() },
  /** `preview` is a name that the caller makes up, by which it can stop this one. */
  'jobs.plan': {
    params: v.object({ ...formInput.entries, preview: v.optional(v.string()) }),
    result: resultType<SyncPreview>(),
  },
  'jobs.stop-preview': { params: v.object({ preview: v.string() }), result: resultType() },
  /** What the step for `path` would change in the file that it replaces. */
  'jobs.difference': {
    params: v.object({ ...formInput.entries, path: v.string() }),
    result: resultType<TextDifference>(),
  },
  'jobs.import': { params: v.object({ fileName: v.string(), text: v.string() }), result: resultType<ImportReport>() },
};

export interface JobEvents {
  /** A job that this host runs has begun or got further. */
  'jobs.progress': { readonly id: string };
  /** A site has replaced one of the cookies that this browser gave to a run. */
  'jobs.cookie': ReplacedCookie;
  'jobs.question': { readonly id: string; readonly name: string; readonly question: string };
}
