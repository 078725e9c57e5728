import { randomBytes } from 'node:crypto';
import { copyFile, link, mkdir, readdir, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import * as v from 'valibot';
import { compactTime, DAY } from '../../shared/text/duration.ts';
import { DATA_FOLDER } from './folders.ts';
import { namesIn } from './paths.ts';
import { renameFile } from './rename.ts';
import { readStoredFile, writeStoredFile } from './stored-file.ts';
import { ifMissing } from './system-error.ts';

export const TRASH_FOLDER: string = join(DATA_FOLDER, 'trash');
/** Past `bytes` from one origin the oldest runs go early, but none in its first day. */
export const RETENTION = { days: 30, bytes: 2 * 1024 ** 3 } as const;

const REASONS = ['replaced', 'deleted'] as const;
export type TrashReason = (typeof REASONS)[number];

const infoSchema = v.object({
  origin: v.string(),
  folder: v.string(),
  /** The id of the saved job whose run it was. */
  jobId: v.optional(v.string()),
  time: v.number(),
  bytes: v.optional(v.number()),
});
type TrashRunInfo = v.InferOutput<typeof infoSchema>;
const INFO_FORMAT = { name: 'sitewake-trash', version: 1, schema: infoSchema };

export interface TrashRun extends TrashRunInfo {
  readonly id: string;
}

export interface TrashedFile {
  /** From the run's origin, with forward slashes. */
  readonly path: string;
  readonly fate: TrashReason;
  readonly bytes: number;
  /** Where the content is now. */
  readonly file: string;
}

/** The files that one run puts in the trash. Nothing is written until the first is kept. */
export class Trash {
  readonly #info: TrashRunInfo;
  readonly #id: string;
  #made?: Promise<void>;

  /** Files are restored to `folder`, an absolute path. `origin` is where they were, if that was elsewhere. */
  constructor(folder: string, { origin = folder, jobId }: Partial<Pick<TrashRunInfo, 'origin' | 'jobId'>> = {}) {
    const time = Date.now();
    this.#id = `${compactTime(time)}-${randomBytes(3).toString('hex')}`;
    this.#info = { origin, folder, jobId, time };
  }

  /** Keeps the file at `path` in the folder, if there is one. The caller then renames over it or removes it. */
  async keep(path: string, fate: TrashReason = 'replaced'): Promise<void> {
    const file = join(this.#info.folder, path);
    const found = await stat(file).catch(ifMissing);
    if (!found) return;
    await this.receive(path, fate, async (place) => {
      // A hard link costs nothing, but fails across disks, and a file with other links could still be edited through them.
      const copy = async (): Promise<void> => {
        await copyFile(file, place);
        await utimes(place, found.atime, found.mtime);
      };
      await (found.nlink === 1 ? link(file, place).catch(copy) : copy());
    });
  }

  /** Keeps what `write` puts at the place that it is given. */
  async receive(path: string, fate: TrashReason, write: (place: string) => Promise<unknown>): Promise<void> {
    this.#made ??= this.#writeInfo(this.#info);
    await this.#made;
    const temporary = join(TRASH_FOLDER, this.#id, `arriving-${randomBytes(6).toString('hex')}`);
    const place = join(TRASH_FOLDER, this.#id, fate, path);
    try {
      await write(temporary);
      await mkdir(dirname(place), { recursive: true });
      renameFile(temporary, place);
    } finally {
      await rm(temporary, { force: true });
    }
  }

  /** Call it when the run ends. It clears what is past the retention, and never fails the run. */
  async close(): Promise<void> {
    if (!this.#made) return;
    try {
      await this.#writeInfo({ ...this.#info, bytes: await bytesIn(this.#id) });
      await clearExpired();
    } catch {
      // The next run that keeps something clears up instead.
    }
  }

  #writeInfo(about: TrashRunInfo): Promise<void> {
    return writeStoredFile(INFO_FORMAT, join(TRASH_FOLDER, this.#id, 'about.json'), about);
  }
}

/** Newest first. A run that cannot be read is passed to `onUnreadable`, and is never cleared. */
export async function trashRuns(onUnreadable?: (error: unknown) => void): Promise<TrashRun[]> {
  const runs: TrashRun[] = [];
  for (const id of await namesIn(TRASH_FOLDER)) {
    try {
      const about = await readStoredFile(INFO_FORMAT, join(TRASH_FOLDER, id, 'about.json'));
      if (about) runs.push({ id, ...about });
    } catch (error) {
      onUnreadable?.(error);
    }
  }
  return runs.sort((a, b) => b.time - a.time);
}

export async function trashedFiles({ id }: Pick<TrashRun, 'id'>): Promise<TrashedFile[]> {
  const files: TrashedFile[] = [];
  for (const fate of REASONS) {
    const top = join(TRASH_FOLDER, id, fate);
    for (const entry of (await readdir(top, { recursive: true, withFileTypes: true }).catch(ifMissing)) ?? []) {
      if (!entry.isFile()) continue;
      const file = join(entry.parentPath, entry.name);
      files.push({ path: relative(top, file).replaceAll(sep, '/'), fate, bytes: (await stat(file)).size, file });
    }
  }
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

async function bytesIn(id: string): Promise<number> {
  return (await trashedFiles({ id })).reduce((sum, file) => sum + file.bytes, 0);
}

async function clearExpired(): Promise<void> {
  const used = new Map<string, number>();
  for (const run of await trashRuns()) {
    const age = Date.now() - run.time;
    const bytes = (used.get(run.origin) ?? 0) + (run.bytes ?? (await bytesIn(run.id)));
    used.set(run.origin, bytes);
    if (age > RETENTION.days * DAY || (age > DAY && bytes > RETENTION.bytes))
      await rm(join(TRASH_FOLDER, run.id), { recursive: true });
  }
}
