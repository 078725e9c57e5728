import { execFile } from 'node:child_process';
import { Trouble } from '../../../shared/trouble.ts';

/** The user and the computer for which Sitewake is registered. Tests pass in those of other systems. */
export interface SchedulerContext {
  /** The script that the scheduler starts. */
  readonly script: string;
  readonly home: string;
  readonly user: { readonly uid: number; readonly name: string };
  readonly env: NodeJS.ProcessEnv;
  readonly run: typeof runProgram;
}

/** One of the systems' schedulers. It starts the script every minute. Each step may be repeated without harm. */
export interface Scheduler {
  /** Completes "Registered with …". */
  readonly title: string;
  register(context: SchedulerContext): Promise<void>;
  unregister(context: SchedulerContext): Promise<void>;
  isRegistered(context: SchedulerContext): Promise<boolean>;
  /** What the user should know about when this scheduler does not run. */
  caveat(context: SchedulerContext, hasJustRun: boolean): Promise<string | undefined>;
}

const TIMEOUT_MS = 20_000;

/** Runs a program without a shell. Text goes both ways as Latin-1, which keeps every byte of a user's crontab. */
export function runProgram(program: string, args: readonly string[], input = ''): Promise<string> {
  const env = { ...process.env, LC_ALL: 'C' };
  const options = { encoding: 'latin1', env, timeout: TIMEOUT_MS, windowsHide: true } as const;
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, options, (cause, output, complaint) => {
      if (!cause) return resolve(output);
      const reason = cause.code === 'ENOENT' ? 'It is not installed.' : complaint.trim() || cause.message;
      reject(new Trouble('no-scheduler', `${program} failed: ${reason}`, { cause }));
    });
    // If it ends without reading, its exit status says why.
    child.stdin?.on('error', () => undefined).end(input, 'latin1');
  });
}
