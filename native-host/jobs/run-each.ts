import { isDueWithoutBrowser, type SavedJob } from '../../shared/job/saved-job.ts';
import { codeOf } from '../../shared/trouble.ts';
import { explain } from '../files/system-error.ts';
import type { JobCaller } from './run-monitor.ts';
import { runSaved } from './run-saved.ts';

interface RunEachOptions {
  readonly ifDue?: boolean;
  onProblem(text: string): void;
}

/** Runs saved jobs one after another, and returns those that ran. */
export async function runEach(
  jobs: readonly SavedJob[],
  caller: JobCaller,
  { ifDue = false, onProblem }: RunEachOptions,
): Promise<SavedJob[]> {
  const ran: SavedJob[] = [];
  for (const job of jobs) {
    if (caller.signal.aborted || (ifDue && !isDueWithoutBrowser(job, Date.now()))) continue;
    const after = await runSaved(job.id, caller, { ifDue }).catch((error) => {
      if (!ifDue || codeOf(error) !== 'locked') onProblem(`${job.name}: ${explain(error)}`);
    });
    if (!after) continue;
    ran.push(after);
    if (after.unfinished) onProblem(`${job.name}: Interrupted. The next run carries on.`);
    else if (after.lastRun?.outcome !== 'done') onProblem(`${job.name}: ${after.lastRun?.text}`);
  }
  return ran;
}
