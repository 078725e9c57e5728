import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { type SavedJob, savedJobSchema } from '../../shared/job/saved-job.ts';
import { HOUR } from '../../shared/text/duration.ts';
import { codeOf, Trouble } from '../../shared/trouble.ts';
import { DATA_FOLDER } from '../files/folders.ts';
import { withLock } from '../files/lock.ts';
import { namesIn } from '../files/paths.ts';
import { readStoredFile, writeStoredFile } from '../files/stored-file.ts';
import { explain } from '../files/system-error.ts';

const FOLDER = join(DATA_FOLDER, 'jobs');
const FORMAT = { name: 'sitewake-job', version: 1, schema: savedJobSchema };
const UNDO_MS = HOUR;
const inTurn = pLimit(1);

const fileOf = (id: string): string => join(FOLDER, `${id}.json`);

/** Holds a job's log, and the lock and progress of its run. */
export function workFolderOf(id: string): string {
  return join(FOLDER, id);
}

/** Wraps every read-modify-write of jobs, so that no browser or command undoes the change of another. */
export function withJobsLock<Result>(work: () => Promise<Result>): Promise<Result> {
  return inTurn(async () => {
    await mkdir(FOLDER, { recursive: true, mode: 0o700 });
    return withLock(join(FOLDER, 'lock'), 'The list of jobs', work, { waitMs: 30_000 });
  });
}

export async function readJob(id: string, { evenDeleted = false } = {}): Promise<SavedJob> {
  const saved = await readStoredFile(FORMAT, fileOf(id));
  if (saved && (evenDeleted || !saved.deletedAt)) return { ...saved, id };
  throw new Trouble('no-job', 'That job no longer exists.');
}

export async function writeJob(saved: SavedJob): Promise<SavedJob> {
  await writeStoredFile(FORMAT, fileOf(saved.id), saved);
  return saved;
}

export function changeJob(id: string, change: (saved: SavedJob) => Partial<SavedJob>): Promise<SavedJob> {
  return withJobsLock(async () => {
    const saved = await readJob(id, { evenDeleted: true });
    return writeJob({ ...saved, ...change(saved) });
  });
}

export function newJobId(): string {
  const id = crypto.randomUUID().slice(0, 8);
  return existsSync(fileOf(id)) ? newJobId() : id;
}

/** Newest first. A file that cannot be opened is named and left as it is. Jobs deleted long enough ago are cleared. */
export async function readJobs(): Promise<{ jobs: SavedJob[]; unreadable: string[] }> {
  const names = await namesIn(FOLDER);
  const jobs: SavedJob[] = [];
  const unreadable: string[] = [];
  await pLimit(16).map(
    names.flatMap((name) => /^([a-z\d]{8})\.json$/.exec(name)?.[1] ?? []),
    async (id) => {
      try {
        const saved = await readJob(id, { evenDeleted: true });
        if (!saved.deletedAt) jobs.push(saved);
        else if (saved.deletedAt < Date.now() - UNDO_MS) {
          for (const path of [workFolderOf(id), fileOf(id)]) await rm(path, { recursive: true, force: true });
        }
      } catch (error) {
        if (codeOf(error) !== 'no-job') unreadable.push(explain(error, fileOf(id)));
      }
    },
  );
  jobs.sort((a, b) => b.createdAt - a.createdAt || (a.id < b.id ? -1 : 1));
  return { jobs, unreadable: unreadable.sort() };
}
