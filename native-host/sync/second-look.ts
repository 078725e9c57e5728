import { codeOf } from '../../shared/trouble.ts';
import { looseName } from '../files/paths.ts';
import { ifRefused } from '../ftp/remote.ts';
import { allDone, inParallel } from './parallel.ts';
import type { Run } from './run.ts';
import { LINK_ON_SERVER } from './scan-remote.ts';
import { remoteState } from './stamps.ts';
import { childOf, foldersAbove, isWithin, nameOf, parentOf, passOver } from './tree.ts';

/** Asks the server about what its listings may have hidden or disguised, before anything is deleted over it. */
export async function takeSecondLook(run: Run): Promise<void> {
  if (run.trees.remote.exists && run.job.rename === undefined) await allDone([findHidden(run), findLinks(run)]);
}

/** Some servers leave names such as `.htaccess` out of every listing, but answer when asked for one. */
async function findHidden(run: Run): Promise<void> {
  const { job, scope, lastRun } = run;
  const { local, remote } = run.trees;
  const mayBeHidden = (path: string): boolean =>
    path.includes('/') && !remote.folders.has(parentOf(path)) ? mayBeHidden(parentOf(path)) : nameOf(path)[0] === '.';
  const isSecret = (path: string): boolean => [path, ...foldersAbove([path])].some(scope.secretOf);
  const expected = [...lastRun.files.keys(), ...(job.direction === 'download' ? [] : local.files.keys())];
  const unlisted = [...new Set(expected.filter((path) => !remote.files.has(path) && mayBeHidden(path)))].filter(
    (path) => scope.wants('remote', path) && !isWithin(path, remote.blind) && !isSecret(path),
  );
  if (unlisted.length === 0) return;
  // A server that ignores letter case would answer for a file that it has listed under another spelling.
  const listed = new Set([...remote.files.keys()].map(looseName));
  await inParallel(unlisted, run.remote.pool.batch, async (path) => {
    if (listed.has(looseName(path))) return;
    const file = await run.remote.stat(run.fullPath('remote', path)).catch((error) => {
      // Its upload reports that.
      if (codeOf(error) !== 'bad-name') throw error;
    });
    if (!file) return;
    remote.files.set(path, remoteState(file));
    for (const folder of foldersAbove([path])) remote.folders.add(folder);
  });
}

/** MLSD may show a link as a folder, and emptying that would delete files outside the target. LIST tells them apart. */
async function findLinks(run: Run): Promise<void> {
  const { job, lastRun } = run;
  const { local, remote } = run.trees;
  if (job.direction === 'download' || !run.remote.hasMlsd) return;
  const known = job.direction === 'both' ? foldersAbove(lastRun.files.keys()) : undefined;
  const atRisk = [...remote.folders].filter(
    (folder) => !local.folders.has(folder) && (known?.has(folder) ?? job.delete),
  );
  const links = new Set<string>();
  await inParallel([...new Set(atRisk.map(parentOf))], run.width, async (parent) => {
    const listing = await run.remote.list(run.fullPath('remote', parent), { plainly: true }).catch(ifRefused);
    for (const { name, kind } of listing?.entries ?? []) if (kind === 'link') links.add(childOf(parent, name));
  });
  for (const folder of atRisk.sort()) {
    if (links.has(folder) && !isWithin(folder, remote.blind)) passOver(remote, folder, 'link', LINK_ON_SERVER);
    if (isWithin(folder, remote.blind)) remote.folders.delete(folder);
  }
}
