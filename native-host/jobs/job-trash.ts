import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { folderOf } from '../../shared/job/browser-job.ts';
import { ITEMS_KEPT } from '../../shared/job/run-items.ts';
import type { SavedJob } from '../../shared/job/saved-job.ts';
import type { JobTrash, RestoreReport, TrashedRun } from '../../shared/protocol/areas/trash.ts';
import type { CheckedParamsOf } from '../../shared/protocol/method.ts';
import { Trouble } from '../../shared/trouble.ts';
import { withLock } from '../files/lock.ts';
import { isInside, resolveSymlinks } from '../files/paths.ts';
import { explain } from '../files/system-error.ts';
import { RETENTION, trashedFiles, trashRuns } from '../files/trash.ts';
import { restore, type TrashMatch } from '../files/trash-restore.ts';
import { resolveAllowedFolder } from './allowed-folders.ts';
import { runLockOf } from './progress-file.ts';
import { readJob, readJobs } from './store.ts';

/** What the trash holds from the job's folder, whose real path is `folder`, but for what other saved jobs put there. */
async function trashOf({ id, job }: SavedJob, folder: string, runId?: string): Promise<TrashMatch[]> {
  const otherJobs = new Set((await readJobs()).jobs.flatMap((other) => (other.id === id ? [] : other.id)));
  // A sync of one file works in the folder above it, and one whose new name is a folder works in that.
  const workedIn = [folder, dirname(folder), job.kind === 'sync' && job.rename && join(folder, job.rename)];
  const found: TrashMatch[] = [];
  for (const run of await trashRuns()) {
    if (!workedIn.includes(run.folder) || otherJobs.has(run.jobId ?? '') || run.id !== (runId ?? run.id)) continue;
    const all = await trashedFiles(run);
    const files = isInside(run.folder, folder) ? all : all.filter(({ path }) => join(run.folder, path) === folder);
    if (files.length > 0) found.push({ run, files });
  }
  return found;
}

export async function listJobTrash(id: string): Promise<JobTrash> {
  const saved = await readJob(id);
  const runs: TrashedRun[] = [];
  let total = 0;
  for (const { run, files } of await trashOf(saved, await resolveAllowedFolder(folderOf(saved.job)))) {
    const listed = files.slice(0, Math.max(0, ITEMS_KEPT - total)).map(({ file: _file, ...rest }) => rest);
    const server = run.origin === run.folder ? undefined : run.origin;
    if (listed.length > 0) runs.push({ id: run.id, time: run.time, server, files: listed });
    total += files.length;
  }
  return { runs, total, keptDays: RETENTION.days };
}

/** The request only chooses among the files that the trash lists for this job, and is never used as a path. */
export async function restoreJobFiles(wanted: CheckedParamsOf<'trash.restore'>): Promise<RestoreReport> {
  const saved = await readJob(wanted.id);
  return withLock(runLockOf(wanted.id), `The job "${saved.name}"`, async () => {
    const folder = await resolveAllowedFolder(folderOf(saved.job));
    const [found] = await trashOf(saved, folder, wanted.run);
    const chosen = found?.files.filter(({ fate, path }) => fate === wanted.fate && path === (wanted.path ?? path));
    if (!found || !chosen?.length) throw new Trouble('not-found', 'That is no longer in the trash.');
    const failures: string[] = [];
    const occupied = new Set<string>();
    const files = chosen.filter(({ path }) => {
      const place = join(found.run.folder, path);
      if (existsSync(place)) occupied.add(place);
      const staysInside = [place, dirname(place)].every((each) => isInside(resolveSymlinks(each), found.run.folder));
      if (!staysInside) failures.push(`Cannot restore ${path}: a link now leads from there out of the job's folder.`);
      return staysInside;
    });
    const report = { restored: 0, replaced: 0, failures };
    await restore([{ run: found.run, files }], { jobId: saved.id }, (place, error) => {
      if (error !== undefined) return void failures.push(`Cannot restore ${explain(error, place)}`);
      report.restored++;
      if (occupied.has(place)) report.replaced++;
    });
    return report;
  });
}
