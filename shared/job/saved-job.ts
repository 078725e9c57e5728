import * as v from 'valibot';
import { MINUTE } from '../text/duration.ts';
import { browserJobSchema } from './browser-job.ts';
import { type SiteWatchView, siteWatchSchema } from './site-watch.ts';

/** The id is used in file names, so it is checked strictly. */
export const jobIdSchema = v.pipe(v.string(), v.regex(/^[a-z\d]{8}$/, 'That is not the id of a job'));
export const intervalSchema = v.union([v.literal(0), v.pipe(v.number(), v.minValue(MINUTE))]);

/** A job that crashes its process each time is resumed only this often. */
const RESUMES = 3;

const runSchema = v.object({
  startedAt: v.number(),
  endedAt: v.number(),
  /** `partial`: it ran to its end, but some items failed. */
  outcome: v.picklist(['done', 'partial', 'failed', 'stopped']),
  /** The counts, or why it failed. */
  text: v.string(),
  notes: v.array(v.string()),
  failedCount: v.number(),
  /** Why it stopped early. */
  stopReason: v.optional(v.string()),
});

export const savedJobSchema = v.object({
  id: jobIdSchema,
  name: v.string(),
  job: browserJobSchema,
  createdAt: v.number(),
  /** 0 when it runs only on request. */
  everyMs: intervalSchema,
  dueAt: v.optional(v.number()),
  /** It saved a page as the user saw it, which no later run can repeat. */
  asSeen: v.optional(v.boolean()),
  /** How many runs in a row have begun and not ended. */
  unfinished: v.optional(v.number()),
  lastRun: v.optional(runSchema),
  watch: v.optional(siteWatchSchema),
  /** Until it is cleared away, the deletion can be undone. */
  deletedAt: v.optional(v.number()),
});

/** A running job's progress, as written to disk for other processes. */
export const liveProgressSchema = v.object({
  done: v.number(),
  total: v.number(),
  bytes: v.number(),
  errors: v.number(),
  current: v.optional(v.string()),
  /** The job waits for a yes or a no. */
  question: v.optional(v.string()),
});

export type RunRecord = v.InferOutput<typeof runSchema>;
export type SavedJob = v.InferOutput<typeof savedJobSchema>;
export type LiveProgress = v.InferOutput<typeof liveProgressSchema>;

/** A saved job as the extension sees it: without secrets. */
export interface JobView extends Omit<SavedJob, 'watch'> {
  readonly watch?: SiteWatchView;
  /** Its folder as people write it, with `~` for the home folder. */
  readonly place: string;
  readonly hasPassword: boolean;
  /** A mirror that can be opened. */
  readonly hasCopy: boolean;
  readonly live?: LiveProgress;
}

export type JobState = 'new' | 'running' | 'asking' | 'interrupted' | RunRecord['outcome'];

export function stateOf({ live, unfinished, lastRun }: JobView): JobState {
  if (live) return live.question ? 'asking' : 'running';
  return unfinished ? 'interrupted' : (lastRun?.outcome ?? 'new');
}

/** When it should next start by itself. An interrupted job is due at once. */
export function dueTimeOf({ unfinished, asSeen, dueAt }: Pick<SavedJob, 'unfinished' | 'asSeen' | 'dueAt'>): number {
  if (asSeen || (unfinished ?? 0) > RESUMES) return Infinity;
  return unfinished ? 0 : (dueAt ?? Infinity);
}

/** The next multiple of the interval, however many runs were missed. */
export function nextDueAt({ dueAt, everyMs }: SavedJob, now: number): number | undefined {
  if (!everyMs || dueAt === undefined) return undefined;
  return dueAt > now ? dueAt : dueAt + (Math.floor((now - dueAt) / everyMs) + 1) * everyMs;
}

export function usesLogin({ job }: Pick<SavedJob, 'job'>): boolean {
  return job.kind === 'mirror' && job.useLogin === true;
}

/** One that needs the browser's cookies is left for the browser. */
export function isDueWithoutBrowser(saved: SavedJob, now: number): boolean {
  return dueTimeOf(saved) <= now && !usesLogin(saved);
}

/** When the messages about a watched site that could not be sent are tried again. */
export function retryTimeOf({ watch }: Pick<SavedJob | JobView, 'watch'>): number {
  return watch?.retryAt ?? Infinity;
}

/** What a running job can be told. */
export const JOB_COMMANDS = ['stop', 'yes', 'no'] as const;
export type JobCommand = (typeof JOB_COMMANDS)[number];
