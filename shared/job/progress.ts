import type { JobSource } from './advice.ts';

/** A job's progress. `total` may grow while it runs. */
export interface Progress {
  readonly kind: 'progress';
  readonly done: number;
  readonly total: number;
  readonly bytes: number;
  /** The URL or path being worked on. */
  readonly current?: string;
}

/** One line of a job's log. `wire` lines are the conversation with the server, marked C, S or R, secrets masked. */
export interface LogLine {
  readonly kind: 'log';
  readonly level: 'wire' | 'info' | 'warning' | 'error';
  readonly text: string;
  /** Set when the line is about one item, which the summary lists too. */
  readonly about?: 'failed' | 'skipped';
}

type JobEvent = Progress | LogLine;

/** What a runner gets from its caller, be that the command line, WEBUTIL.INI or the browser. */
export interface JobContext {
  readonly signal: AbortSignal;
  /** The command line, unless given. */
  readonly source?: JobSource;
  /** Set when a saved job is run. */
  readonly jobId?: string;
  emit(event: JobEvent): void;
  /** Asks the user a yes-or-no question. False when nobody is there. */
  confirm(question: string): Promise<boolean>;
  /** Whether someone is there to answer, so that a false from `confirm` is their choice. */
  readonly isAttended?: boolean;
  /** Asks for a password or the like. Absent without a terminal. */
  askSecret?(prompt: string): Promise<string>;
}

/** Something that failed or was left out. */
export interface Problem {
  /** A URL or path. */
  readonly item: string;
  readonly reason: string;
  /** The page that linked to it. */
  readonly from?: string;
  /** A reason to skip, or the code of the Trouble behind it. */
  readonly code?: string;
  /** The HTTP status, where that is the cause. */
  readonly status?: number;
}

/** What every job reports. Each kind adds its own fields. */
export interface JobSummary {
  readonly downloaded: number;
  readonly uploaded: number;
  readonly unchanged: number;
  readonly deleted: number;
  readonly bytes: number;
  readonly failed: readonly Problem[];
  readonly skipped: readonly Problem[];
  /** It ended early, and the next run carries on. */
  readonly stopped: boolean;
}
