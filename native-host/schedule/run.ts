import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JobContext } from '../../shared/job/progress.ts';
import { isDueWithoutBrowser, retryTimeOf } from '../../shared/job/saved-job.ts';
import { MINUTE } from '../../shared/text/duration.ts';
import { withLock } from '../files/lock.ts';
import { explain } from '../files/system-error.ts';
import { readJobs } from '../jobs/store.ts';
import { HAND_OVER_STORE, isScheduleOn, SCHEDULE_FOLDER, writeLastRun } from './files.ts';
import { ifLocked, runWatchRound } from './watch-round.ts';

async function runDueJobs(context: JobContext): Promise<string[]> {
  const { jobs, unreadable: problems } = await readJobs();
  if (!jobs.some((job) => isDueWithoutBrowser(job, Date.now()))) return problems;
  const { runEach } = await import('../jobs/run-each.ts');
  await runEach(jobs.toReversed(), context, { ifDue: true, onProblem: (problem) => problems.push(problem) });
  return problems;
}

/** Apart from the round of jobs, since that may take hours. */
async function retryDigests({ signal }: JobContext): Promise<string[]> {
  const due = (await readJobs()).jobs.filter((job) => retryTimeOf(job) <= Date.now());
  const problems: string[] = [];
  for (const { id } of due) {
    const { sendJobOutbox } = await import('../jobs/site-watch.ts');
    await sendJobOutbox(id, signal)
      .catch(ifLocked)
      .catch((error) => problems.push(explain(error)));
  }
  return problems;
}

/** What the system's scheduler starts every minute. Returns the problems. */
export async function runScheduled(context: JobContext): Promise<string[]> {
  const asProblem = (error: unknown): string[] => [explain(error)];
  let problems: string[] = [];
  const noteRun = async (): Promise<unknown> => isScheduleOn() && writeLastRun({ at: Date.now(), problems });
  await noteRun();
  // A long round of checks must not look like a scheduler that has stopped.
  const heartbeat = setInterval(() => noteRun().catch(() => undefined), MINUTE);
  const jobsEnded = new AbortController();
  const jobs = withLock(join(SCHEDULE_FOLDER, 'jobs'), 'The round of jobs', () => runDueJobs(context))
    .catch(ifLocked)
    .catch(asProblem)
    .finally(() => jobsEnded.abort());
  // Only cron starts a run while the last goes on, so the watches are checked from here until the jobs have ended.
  do {
    const rounds = [runWatchRound(HAND_OVER_STORE, context), retryDigests(context)];
    problems = (await Promise.all(rounds.map((round) => round.catch(asProblem)))).flat();
  } while (await sleep(MINUTE, true, jobsEnded).catch(() => false));
  problems = [...problems, ...((await jobs) ?? [])];
  clearInterval(heartbeat);
  if (problems.length > 0) await noteRun();
  return problems;
}
