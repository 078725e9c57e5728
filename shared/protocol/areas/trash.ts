import * as v from 'valibot';
import { jobIdSchema } from '../../job/saved-job.ts';
import { resultType } from '../message.ts';

/** What one run put in the trash from one side. */
export interface TrashedRun {
  readonly id: string;
  readonly time: number;
  /** The address that the files were at, unless that was the job's own folder. */
  readonly server?: string;
  readonly files: readonly { readonly path: string; readonly fate: 'replaced' | 'deleted'; readonly bytes: number }[];
}

export interface JobTrash {
  /** Newest first. A long list is cut short, and `total` counts all its files. */
  readonly runs: readonly TrashedRun[];
  readonly total: number;
  readonly keptDays: number;
}

export interface RestoreReport {
  readonly restored: number;
  /** How many files were there, and are now in the trash themselves. */
  readonly replaced: number;
  /** A message for each file that was not restored. */
  readonly failures: readonly string[];
}

export const methods = {
  'trash.list': { params: v.object({ id: jobIdSchema }), result: resultType<JobTrash>() },
  /** Copies the file at `path`, or else all that met this `fate` in the run, back to the job's folder. */
  'trash.restore': {
    params: v.object({
      id: jobIdSchema,
      run: v.string(),
      fate: v.picklist(['replaced', 'deleted']),
      path: v.optional(v.string()),
    }),
    result: resultType<RestoreReport>(),
  },
};
