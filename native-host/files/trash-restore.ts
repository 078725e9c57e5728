import { copyFile, mkdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { globMatcher } from '../../shared/text/glob.ts';
import { Trouble } from '../../shared/trouble.ts';
import { Trash, type TrashedFile, type TrashRun, trashedFiles, trashRuns } from './trash.ts';

export interface Found {
  readonly run: TrashRun;
  readonly files: readonly TrashedFile[];
}

/** Newest first. A file is named by a glob, by its path in the listing, or by the place that it would go back to. */
export async function findInTrash(
  names: readonly string[],
  runId: string | undefined,
  onUnreadable: (error: unknown) => void,
): Promise<Found[]> {
  const matches = globMatcher(names);
  const places = new Set(names.map((name) => resolve(name)));
  const found: Found[] = [];
  for (const run of await trashRuns(onUnreadable)) {
    if (runId !== undefined && !run.id.startsWith(runId)) continue;
    const files = (await trashedFiles(run)).filter(
      ({ path }) => names.length === 0 || names.includes(path) || matches(path) || places.has(join(run.folder, path)),
    );
    if (files.length > 0) found.push({ run, files });
  }
  return found;
}

/** Copies the newest version of each file to its folder, or to `into`. What it replaces goes to the trash. */
export async function restore(
  found: readonly Found[],
  into: string | undefined,
  onDone: (place: string, error?: unknown) => void,
): Promise<void> {
  const [home, ...others] = new Set(found.map(({ run }) => run.folder));
  if (home === undefined) return;
  if (others.length > 0) {
    const advice = 'Give the full path of the file, or choose a run with --run.';
    throw new Trouble('ambiguous', `That matches files of ${[home, ...others].join(' and of ')}. ${advice}`);
  }
  const folder = resolve(into ?? home);
  const newest = new Map(found.toReversed().flatMap(({ files }) => files.map(({ path, file }) => [path, file])));
  const trash = new Trash(folder);
  for (const [path, file] of newest) {
    const place = join(folder, path);
    const arriving = join(dirname(place), `.sitewake-restoring-${process.pid}`);
    try {
      await mkdir(dirname(place), { recursive: true });
      await copyFile(file, arriving);
      await utimes(arriving, new Date(), (await stat(file)).mtime);
      await trash.keep(path);
      await rename(arriving, place);
      onDone(place);
    } catch (error) {
      await rm(arriving, { force: true }).catch(() => {});
      onDone(place, error);
    }
  }
  await trash.close();
}
