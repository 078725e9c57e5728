import { folderOf, toRunnableJob, withFolder } from '../../shared/job/browser-job.ts';
import type { MirrorExtras } from '../../shared/job/mirror-job.ts';
import type { JobContext } from '../../shared/job/progress.ts';
import { type RunItems, runItemsOf } from '../../shared/job/run-items.ts';
import { failedRunRecord, toRunRecord } from '../../shared/job/run-record.ts';
import { dueTimeOf, nextDueAt, type RunRecord, type SavedJob, usesLogin } from '../../shared/job/saved-job.ts';
import { Trouble } from '../../shared/trouble.ts';
import { withLock } from '../files/lock.ts';
import { explain } from '../files/system-error.ts';
import { resolveAllowedFolder } from './allowed-folders.ts';
import { replaceItems } from './items.ts';
import { runLockOf } from './progress-file.ts';
import { runJob } from './run-job.ts';
import { type JobCaller, withMonitor } from './run-monitor.ts';
import { changeJob, readJob } from './store.ts';

interface RunSavedOptions {
  readonly ifDue?: boolean;
  readonly extras?: MirrorExtras;
}

/**
 * Runs a saved job and records how it went. If the caller disconnects meanwhile, the job stays unfinished and is due
 * again at once. Undefined when `ifDue` is set and the job is not due.
 */
export async function runSaved(
  id: string,
  caller: JobCaller,
  { ifDue, extras }: RunSavedOptions,
): Promise<SavedJob | undefined> {
  const { name } = await readJob(id);
  return withLock(runLockOf(id), `The job "${name}"`, async () => {
    const saved = await readJob(id);
    if (ifDue && dueTimeOf(saved) > Date.now()) return undefined;
    refuseWithoutBrowser(saved, extras);
    let agreed = false;
    const run = await withMonitor(id, caller, async (context) => {
      await changeJob(id, ({ unfinished = 0 }) => ({ unfinished: unfinished + 1 }));
      async function confirm(question: string): Promise<boolean> {
        // A scheduled sync does not wait on someone who may be away: it leaves the files, and its result says so.
        const answer = !(ifDue && saved.job.kind === 'sync') && (await context.confirm(question));
        agreed ||= answer;
        return answer;
      }
      const record = await runAndRecord(
        saved,
        { ...context, jobId: id, confirm, isAttended: context.isAttended && !ifDue },
        extras,
      );
      // The watch may have been turned on during the run.
      if (!caller.signal.aborted && (await readJob(id, { evenDeleted: true })).watch) {
        await (await import('./site-watch.ts')).tellChanges(id, record, caller.signal);
      }
      return record;
    });
    const interrupted = caller.signal.aborted && run.outcome !== 'done';
    return changeJob(id, (now) => ({
      // Whoever agreed to a large mirror is not asked again at each update.
      job: agreed && now.job.kind === 'mirror' ? { ...now.job, askWhenLarge: false } : now.job,
      ...(interrupted ? { unfinished: 1 } : { unfinished: undefined, lastRun: run, dueAt: nextDueAt(now, Date.now()) }),
    }));
  });
}

function refuseWithoutBrowser(saved: SavedJob, extras?: MirrorExtras): void {
  if (saved.asSeen && extras?.rendered === undefined) {
    throw new Trouble('needs-browser', `"${saved.name}" is a page as you saw it. Save it again from the toolbar.`);
  }
  if (usesLogin(saved) && !extras?.cookies) {
    throw new Trouble('needs-browser', `"${saved.name}" uses your login, so it runs only from the browser.`);
  }
}

async function runAndRecord(
  { id, job, watch }: SavedJob,
  context: JobContext,
  extras?: MirrorExtras,
): Promise<RunRecord> {
  const startedAt = Date.now();
  const log = (text: string): void => context.emit({ kind: 'log', level: 'info', text });
  log('Started.');
  let run: RunRecord;
  let items: RunItems | undefined;
  try {
    // Checked at each run, since the grant may have been revoked or the folder replaced by a link.
    const folder = await resolveAllowedFolder(folderOf(job));
    const summary = await runJob(toRunnableJob(withFolder(job, folder)), context, {
      ...extras,
      isWatched: watch !== undefined,
    });
    [run, items] = [toRunRecord(summary, startedAt, Date.now()), runItemsOf(summary)];
  } catch (error) {
    run = failedRunRecord(context.signal.aborted ? undefined : explain(error), startedAt, Date.now());
  }
  await replaceItems(id, items);
  log(`Ended (${run.outcome}). ${run.text}`);
  return run;
}
