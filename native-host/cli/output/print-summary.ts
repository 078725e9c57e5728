import type { JobSummary, Problem } from '../../../shared/job/progress.ts';
import { describeCounts, describeProblem } from '../../../shared/job/summary.ts';
import { count } from '../../../shared/text/format.ts';
import { printJson, printLine } from './print.ts';

const SKIPPED_SHOWN = 20;

/** Prints what a job did, and sets the exit status to 1 when part of the work failed or was not done. */
export function printSummary(summary: JobSummary, { json = false, inFull = false } = {}): void {
  if (summary.failed.length > 0 || summary.stopped) process.exitCode ||= 1;
  if (json) return void printJson(summary);
  list('Skipped', summary.skipped, inFull ? Infinity : SKIPPED_SHOWN);
  list('Failed', summary.failed, Infinity);
  printLine(`${describeCounts(summary)}.${summary.stopped ? ' Stopped early: run it again to carry on.' : ''}`);
}

function list(heading: string, problems: readonly Problem[], most: number): void {
  if (problems.length === 0) return;
  printLine(`${heading}:`);
  for (const problem of problems.slice(0, most)) printLine(`  ${describeProblem(problem).replace(/\s/g, ' ')}`);
  if (problems.length > most) printLine(`  and ${count(problems.length - most, 'more', 'more')}, which --json lists`);
}
