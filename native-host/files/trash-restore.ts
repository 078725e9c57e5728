import { copyFile, mkdir, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join, posix, resolve, sep } from 'node:path';
import { globMatcher } from '../../shared/text/glob.ts';
import { Trouble } from '../../shared/trouble.ts';
import { renameFile } from './rename.ts';
import { Trash, type TrashedFile, type TrashRun, trashedFiles, trashRuns } from './trash.ts';

export interface TrashMatch {
  readonly run: TrashRun;
  readonly files: readonly TrashedFile[];
}

/**
 * Newest first. Each name is read as the place that a file would go back to, else as its path in the listing, else as
 * a glob. So `index.html` does not also bring back `blog/index.html`.
 */
export async function findInTrash(
  names: readonly string[],
  runId: string | undefined,
  onUnreadable: (error: unknown) => void,
): Promise<TrashMatch[]> {
  const all: TrashMatch[] = [];
  for (const run of await trashRuns(onUnreadable)) {
    if (run.id.startsWith(runId ?? '')) all.push({ run, files: await trashedFiles(run) });
  }
  const entries = all.flatMap(({ run, files }) => files.map((file) => ({ file, place: join(run.folder, file.path) })));
  const named = (name: string): TrashedFile[] => {
    const [whole, matches] = [resolve(name), globMatcher([name])];
    const matchers: ((entry: (typeof entries)[number]) => boolean)[] = [
      ({ place }) => place === whole || place.startsWith(whole + sep),
      ({ file }) => `${file.path}/`.startsWith(posix.join(name, '/')),
      ({ file }) => matches(file.path),
    ];
    const matcher = matchers.find((each) => entries.some(each));
    return matcher ? entries.filter(matcher).map(({ file }) => file) : [];
  };
  const wanted = new Set(names.flatMap(named));
  return all
    .map(({ run, files }) => ({ run, files: files.filter((file) => names.length === 0 || wanted.has(file)) }))
    .filter(({ files }) => files.length > 0);
}

/** Copies the newest version of each file to its folder, or to `into`. What it replaces goes to the trash. */
export async function restore(
  found: readonly TrashMatch[],
  { into, jobId }: { into?: string; jobId?: string },
  onDone: (place: string, error?: unknown) => void,
): Promise<void> {
  const [firstFolder, ...others] = new Set(found.map(({ run }) => run.folder));
  if (firstFolder === undefined) return;
  if (others.length > 0) {
    const advice = `Give the file's path, such as ${join(firstFolder, found[0]?.files[0]?.path ?? '')}, or choose a run with --run.`;
    throw new Trouble('ambiguous', `That matches files of ${[firstFolder, ...others].join(' and of ')}. ${advice}`);
  }
  const folder = resolve(into ?? firstFolder);
  const newest = new Map(found.toReversed().flatMap(({ files }) => files.map(({ path, file }) => [path, file])));
  const trash = new Trash(folder, { jobId });
  for (const [path, file] of newest) {
    const place = join(folder, path);
    const temporary = join(dirname(place), `.sitewake-restoring-${process.pid}`);
    try {
      await mkdir(dirname(place), { recursive: true });
      await copyFile(file, temporary);
      await utimes(temporary, new Date(), (await stat(file)).mtime);
      await trash.keep(path);
      renameFile(temporary, place);
      onDone(place);
    } catch (error) {
      await rm(temporary, { force: true }).catch(() => {});
      onDone(place, error);
    }
  }
  await trash.close();
}
