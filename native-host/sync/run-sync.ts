import { statSync } from 'node:fs';
import { basename, dirname, extname, join, posix, resolve } from 'node:path';
import { errorWithAdvice } from '../../shared/job/advice.ts';
import type { JobContext } from '../../shared/job/progress.ts';
import type { SyncJob, SyncStep, SyncSummary } from '../../shared/job/sync-job.ts';
import { codeOf, Trouble } from '../../shared/trouble.ts';
import { withLock } from '../files/lock.ts';
import { isFolder, resolveSymlinks } from '../files/paths.ts';
import { withRemote } from '../remote/connect.ts';
import type { RemoteFileSystem, WireLog } from '../remote/interface/file-system.ts';
import { SyncReport } from './run/report.ts';
import type { SyncSetup } from './run/sync-run.ts';
import type { FolderJob } from './scope/scope.ts';
import { withSemaphore } from './semaphore.ts';
import { keyOf, SYNC_FOLDER, SyncState } from './state/sync-state.ts';
import { problemOf } from './state/tree.ts';
import { missingSource, syncFolders } from './sync-folders.ts';

/** Throws when it cannot start. Once it has, what goes wrong is in the summary. */
export async function runSync(job: SyncJob, context: JobContext): Promise<SyncSummary> {
  const report = new SyncReport(context);
  const wire: WireLog = (mark, text) => {
    for (const line of text.split('\n')) report.log('wire', `${mark} ${line}`);
  };
  const warn = (text: string): void => report.log('warning', text);
  const dialog = { confirm: context.confirm, ask: context.askSecret, warn };
  const located = locateLocal({ ...job, stateFile: job.stateFile && locateStateFile(job.stateFile) });
  let address = job.remote;
  try {
    const plan = await withRemote(
      job.server,
      { connections: job.connections, signal: context.signal, wire, dialog },
      (remote) => {
        const folder = remote.resolve(located.remote);
        address = remote.addressOf(remote.resolve(job.remote));
        return syncFrom({ job: { ...located, remote: folder }, context, remote, report });
      },
    );
    return { ...report.summary(), plan };
  } catch (error) {
    if (!context.signal.aborted) {
      if (report.total === 0) throw errorWithAdvice(error, context.source);
      report.fail(problemOf(address, error));
    }
    return { ...report.summary(), stopped: true };
  }
}

function locateStateFile(typed: string): string {
  if (isFolder(typed)) throw new Trouble('bad-call', `${typed} is a folder. Name a file in it for the state.`);
  return resolveSymlinks(resolve(typed));
}

/** Finds the real local folder, and takes a file as the source for its folder and its name. */
function locateLocal(job: SyncJob): FolderJob {
  const local = resolve(job.local);
  const stats = statSync(local, { throwIfNoEntry: false });
  if (!stats && job.direction === 'upload' && !job.delete) throw missingSource(job.local);
  if (job.direction === 'download' || !stats || stats.isDirectory()) return { ...job, local: resolveSymlinks(local) };
  if (job.direction === 'both') throw new Trouble('not-a-folder', `${job.local} is a file. Sync its folder instead.`);
  const only = basename(local);
  const [remote, rename] = splitTarget(job.remote, only, posix);
  return { ...job, local: resolveSymlinks(dirname(local)), remote, only, rename: job.rename ?? rename };
}

/** With a single file, a target that ends in the same suffix is that file's new name. */
function splitTarget(
  target: string,
  name: string,
  path: Pick<typeof posix, 'basename' | 'dirname'>,
): [string, string?] {
  const last = path.basename(target);
  const isName = !/[/\\]$/.test(target) && (last === name || (extname(name) !== '' && extname(last) === extname(name)));
  return isName ? [path.dirname(target), last] : [target];
}

/** A download's source is taken for a folder, which saves a round trip, and for a file when that fails. */
async function syncFrom(setup: SyncSetup): Promise<SyncStep[] | undefined> {
  const { job, remote } = setup;
  try {
    return await syncLocked({ ...setup, job: await intoFolder(job, remote) });
  } catch (error) {
    const mayBeFile =
      job.direction === 'download' &&
      job.only === undefined &&
      ['not-found', 'local-file'].includes(codeOf(error) ?? '');
    if (!mayBeFile || !(await remote.stat(job.remote))) throw error;
    const only = posix.basename(job.remote);
    const [local, rename] = splitTarget(job.local, only, { basename, dirname });
    return syncFrom({
      ...setup,
      job: { ...job, remote: posix.dirname(job.remote), local, only, rename: job.rename ?? rename },
    });
  }
}

/** As with `cp`, a new name that is a folder at the target means into that folder. */
async function intoFolder(job: FolderJob, remote: RemoteFileSystem): Promise<FolderJob> {
  const { rename, direction } = job;
  if (rename === undefined || direction === 'both' || /^\*(\.\*)?$/.test(rename)) return { ...job, rename: undefined };
  if (direction === 'upload') {
    const folder = posix.join(job.remote, rename);
    return (await remote.isFolder(folder)) ? { ...job, remote: folder, rename: undefined } : job;
  }
  const folder = join(job.local, rename);
  return isFolder(folder) ? { ...job, local: resolveSymlinks(folder), rename: undefined } : job;
}

async function syncLocked(setup: SyncSetup): Promise<SyncStep[] | undefined> {
  const { job, remote, report } = setup;
  const url = remote.canonicalAddressOf(job.remote);
  const target = [url, ...(job.rename === undefined ? [] : [job.direction, job.rename])];
  const lastRun = new SyncState(job.local, target, job.stateFile);
  let plan = job.dryRun ? ([] as SyncStep[]) : undefined;
  const sync = async (): Promise<void> => {
    await lastRun.load((text) => report.log('warning', text));
    await withSemaphore(setup, lastRun.key, async () => {
      plan = await syncFolders(setup, lastRun);
    });
  };
  const written = { upload: [url], download: [job.local], both: [job.local, url] }[job.direction];
  const locked = [`The sync of ${job.local} with ${url}`, ...written].reduceRight(
    (work, what) => () => withLock(join(SYNC_FOLDER, 'locks', keyOf(what)), what, work),
    sync,
  );
  await (job.dryRun ? sync() : locked());
  return plan;
}
