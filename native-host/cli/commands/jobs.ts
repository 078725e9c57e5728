import { type Command, Option } from 'commander';
import { describeRoute, describeRun, STATE_NAMES } from '../../../shared/job/describe-job.ts';
import { type JobView, type SavedJob, stateOf } from '../../../shared/job/saved-job.ts';
import { formatDuration, formatRelative } from '../../../shared/text/duration.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { runEach } from '../../jobs/run-each.ts';
import { readJobs } from '../../jobs/store.ts';
import { viewOf } from '../../jobs/view.ts';
import { printJson, printLine, warn } from '../output/print.ts';
import { runInTerminal } from '../output/terminal-job.ts';

interface JobsCommandOptions {
  readonly due?: boolean;
  readonly run?: boolean;
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .argument('[jobs...]', 'ids or names; without any, all jobs')
    .option('--due', 'run those that are due or were interrupted')
    .addOption(new Option('--run', 'run them now').conflicts('due'))
    .option('--json', 'print the jobs as JSON')
    .action(async (names: string[], { due, run, json }: JobsCommandOptions) => {
      const { jobs, unreadable } = await readJobs();
      for (const message of unreadable) fail(message);
      const chosen = names.length > 0 ? names.flatMap((name) => named(jobs, name)) : jobs;
      const options = { ifDue: due, onProblem: fail };
      const shown =
        due || run ? await runInTerminal((terminal) => runEach(chosen.toReversed(), terminal, options)) : chosen;
      const views = await Promise.all(shown.map(viewOf));
      if (json) return printJson({ jobs: views });
      for (const view of views) printLine(describe(view));
      if (jobs.length === 0 && !due) printLine("There are no saved jobs. Make one on the extension's Jobs screen.");
    });
}

function fail(message: string): void {
  warn(message);
  process.exitCode = 1;
}

function named(jobs: readonly SavedJob[], name: string): SavedJob[] {
  const found = jobs.filter((job) => job.id === name || job.name.toLowerCase() === name.toLowerCase());
  if (found.length > 0) return found;
  throw new Trouble('no-job', `There is no job "${name}". "sitewake jobs" lists them.`);
}

function describe(view: JobView): string {
  const { id, name, lastRun, everyMs, dueAt } = view;
  const now = Date.now();
  const lines = [
    `${id}  ${name}  [${STATE_NAMES[stateOf(view)]}]`,
    describeRoute(view),
    lastRun && `Last run ${formatRelative(lastRun.endedAt, now)}: ${describeRun(lastRun)}`,
    dueAt && `Every ${formatDuration(everyMs)}, ${dueAt > now ? `next ${formatRelative(dueAt, now)}` : 'due now'}`,
  ];
  return lines.flatMap((line) => (line ? line.replaceAll('\n', ' ') : [])).join(`\n${' '.repeat(10)}`);
}
