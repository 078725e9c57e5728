import { existsSync } from 'node:fs';
import { groupBy } from '../../shared/group-by.ts';
import type { Job } from '../../shared/job/job.ts';
import type { JobContext, JobSummary } from '../../shared/job/progress.ts';
import { formatServerUrl } from '../../shared/job/server-address.ts';
import { describeCounts, describeProblem } from '../../shared/job/summary.ts';
import { withoutLogin } from '../../shared/net/address.ts';
import { localTime } from '../../shared/text/duration.ts';
import { codeOf } from '../../shared/trouble.ts';
import { isFolder } from '../files/paths.ts';
import { explain } from '../files/system-error.ts';
import { runJob } from '../jobs/run-job.ts';
import { inAnyCase } from './local-path.ts';
import { type LogFile, openLogFile } from './log-file.ts';
import { failureLine, isLoginFailure } from './messages.ts';
import type { BlockCondition, IniBlock, WebutilFile } from './parse.ts';

/** The bits of the errorlevel. */
const [DOWNLOADED, UPLOADED, FAILED] = [1, 2, 4];

export interface RunBlocksOptions {
  readonly flags: readonly string[];
  readonly force?: boolean;
  readonly ignoreRobots?: boolean;
  readonly verbose?: boolean;
  /** Is given the lines that sum up the run. */
  onResult(text: string): void;
}

function localAndRemoteOf(job: Job): [local: string, remote: string] {
  return job.kind === 'mirror'
    ? [job.folder, withoutLogin(job.urls.join())]
    : [job.local, formatServerUrl(job.server, job.remote)];
}

/** Where a job takes files from and to, without a password. */
export function describeTransfer(job: Job): string {
  const [local, remote] = localAndRemoteOf(job);
  if (job.kind === 'mirror') return `${remote} -> ${local}`;
  const specs = [...job.include, ...Object.values(job.leading ?? {}).filter(Boolean)];
  const down = job.leading ? job.leading.remote : job.direction !== 'upload';
  const up = job.leading ? job.leading.local : job.direction !== 'download';
  const arrow = `${down ? '<' : ''}-${up ? '>' : ''}`;
  return `${local} ${arrow} ${remote}${specs.length > 0 ? ` (${specs.join(', ')})` : ''}`;
}

/** Runs each block whose condition holds, whatever became of those before it, and gives the errorlevel. */
export async function runBlocks(file: WebutilFile, settings: RunBlocksOptions, context: JobContext): Promise<number> {
  const { force = false, ignoreRobots } = settings;
  let level = 0;
  const open = (path?: string): LogFile | undefined =>
    path === undefined
      ? undefined
      : openLogFile(path, (text) => {
          level |= FAILED;
          context.emit({ kind: 'log', level: 'error', text });
        });
  const [log, debugLog] = [open(file.log), open(file.debugLog)];
  const record = (text: string): void => log?.write(`${localTime()} ${text}`);

  const emit: JobContext['emit'] = (event) => {
    if (event.kind === 'log' && event.level === 'wire') debugLog?.write(event.text);
    else if (event.kind === 'log') record(event.text);
    context.emit(event);
  };
  function result(text: string): void {
    record(text);
    settings.onResult(text);
  }
  function fail(text: string): void {
    level |= FAILED;
    emit({ kind: 'log', level: 'error', text });
  }
  const fromJob: JobContext['emit'] = (event) => {
    // Failed and skipped files are logged from the summary instead, in WebUtil's words.
    if (event.kind !== 'log' || !event.about) emit(event);
  };

  function report({ kind }: IniBlock, summary: JobSummary & { notes?: readonly string[] }): void {
    for (const failure of summary.failed) fail(failureLine(kind, failure));
    level |= (summary.downloaded ? DOWNLOADED : 0) | (summary.uploaded ? UPLOADED : 0) | (summary.stopped ? FAILED : 0);
    for (const note of summary.notes ?? []) result(`  ${note}`);
    const each = summary.skipped.map((problem) => `  Skipped ${describeProblem(problem)}`);
    each.forEach(record);
    for (const line of settings.verbose ? each : skippedByReason(summary)) settings.onResult(line);
    result(`  ${describeCounts(summary)}.`);
  }

  async function runBlock(block: IniBlock): Promise<void> {
    result(`[${block.kind}] ${block.name}`);
    for (const job of block.jobs) {
      if (context.signal.aborted) return;
      result(`  ${describeTransfer(job)}`);
      const extra = job.kind === 'mirror' ? { wireLog: debugLog !== undefined, ignoreRobots } : { force };
      try {
        report(block, await runJob({ ...job, ...extra }, { ...context, source: 'ini', emit: fromJob }));
      } catch (error) {
        if (context.signal.aborted) return;
        const reason = explain(error);
        const [local, remote] = localAndRemoteOf(job);
        fail(failureLine(block.kind, { item: reason.includes(local) ? local : remote, reason, code: codeOf(error) }));
        if (block.kind === 'FTP' && isLoginFailure(codeOf(error))) return fail('Login unsuccessful');
      }
    }
  }

  try {
    for (const block of file.blocks) {
      const { kind, name, condition } = block;
      if (context.signal.aborted) break;
      if (!condition || shouldRun(condition, settings.flags)) await runBlock(block);
      else result(`[${kind}] ${name}: not run, since ${condition.flag} is ${condition.negated ? 'set' : 'not set'}.`);
    }
    if (context.signal.aborted) fail('Stopped early: run it again to carry on.');
    record(`Finished with errorlevel ${level}`);
    return level;
  } finally {
    log?.close();
    debugLog?.close();
  }
}

/** One line for each reason, since a transfer may pass over thousands of files for the same one. */
function skippedByReason({ skipped }: JobSummary): string[] {
  return groupBy(skipped, ({ reason }) => reason).map(
    ([{ item, reason }, ...more]) => `  Skipped ${item}${more[0] ? ` and ${more.length} more` : ''}: ${reason}`,
  );
}

export const sameFlag = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

/** Whether a block is to run: its flag may be an argument, a word of the WEBUTIL variable, or a file that exists now. */
export function shouldRun({ flag, path, negated }: BlockCondition, args: readonly string[]): boolean {
  const variable = (process.env.WEBUTIL ?? '').trim();
  const given = [...args, variable, ...variable.split(/[\s,;]+/)];
  const file = inAnyCase(path);
  return (given.some((each) => sameFlag(each, flag)) || (existsSync(file) && !isFolder(file))) !== negated;
}
