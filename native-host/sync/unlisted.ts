import { codeOf } from '../../shared/trouble.ts';
import { inParallel } from './parallel.ts';
import type { Run } from './run.ts';
import { adoptSpelling, type Spellings, spellingsOf, storedAs } from './spellings.ts';
import { isAsScanned, remoteState } from './stamps.ts';
import { foldersAbove, isWithin, nameOf, parentOf, passOver } from './tree.ts';

type Kind = 'files' | 'folders';

const WITHHELD = 'The server does not list it, but does not say that it is gone either. So it is left as it is.';

/**
 * Asks by name for what the listings should have shown and did not. A server may cut a listing short, hide dotfiles or
 * files that the user cannot read, or list a file under another spelling.
 */
export async function findUnlisted(run: Run): Promise<void> {
  const { job, scope, lastRun } = run;
  const { local, remote } = run.trees;
  const hasPast = { files: lastRun.files, folders: lastRun.folders };
  const isAbsent = run.remote.absenceTest(job.remote);
  const deletesLocally = job.direction === 'both' || (job.direction === 'download' && job.delete);
  const mayBeHidden = (path: string): boolean =>
    path.includes('/') && !remote.folders.has(parentOf(path))
      ? mayBeHidden(parentOf(path))
      : remote.cut.has(parentOf(path)) || (job.direction !== 'download' && nameOf(path)[0] === '.');

  const lookUp = async (kind: Kind, path: string, spellings: Spellings): Promise<void> => {
    const isKnown = hasPast[kind].has(path);
    const isAtRisk = deletesLocally && (isKnown || job.direction === 'download');
    const twins = spellings(path);
    if (!isKnown && !isAtRisk && twins.length === 0 && !mayBeHidden(path)) return;
    const isFree = (twin: string): boolean => !local[kind].has(twin) && !hasPast[kind].has(twin);
    const stored = storedAs(path).find((twin) => remote[kind].has(twin) && isFree(twin));
    if (stored && isKnown) return adoptSpelling(remote, path, stored);

    const fullPath = run.fullPath('remote', path);
    if (await isAbsent(fullPath)) {
      // Only SIZE or MLST can vouch for a file that a cut listing may have left out.
      const canVouch = run.remote.offers('SIZE') || run.remote.offers('MLST');
      if (isAtRisk && !canVouch && isWithin(path, remote.cut)) remote.blind.add(path);
      return;
    }
    const file = kind === 'files' ? await run.remote.stat(fullPath) : undefined;
    if (!file && !(kind === 'folders' && (await run.remote.isFolder(fullPath)))) {
      if (isAtRisk) passOver(remote, path, 'hidden', WITHHELD);
      return;
    }
    // It answers for a name that it does not list, so a listed one that differs only in spelling is the same thing.
    const twin = twins.find((other) => !file || isAsScanned(file, remote.files.get(other)));
    if (twin && isFree(twin)) return adoptSpelling(remote, path, twin);
    // A local rename that changes only the spelling is carried out as a delete and an upload.
    if (twin && !isKnown) return;
    if (twin) return passOver(remote, path, 'same-name', `The server takes it for ${twin}. Rename one of them.`);
    if (file) remote.files.set(path, remoteState(file));
    else remote.folders.add(path);
    for (const folder of foldersAbove([path])) remote.folders.add(folder);
  };

  const isUnlisted = (path: string): boolean =>
    !remote.files.has(path) &&
    !remote.folders.has(path) &&
    !isWithin(path, remote.blind) &&
    !isWithin(path, remote.files);
  const lookUpAll = async (kind: Kind, paths: readonly string[]): Promise<void> => {
    const unlisted = paths.filter(
      (path) =>
        isUnlisted(path) &&
        (kind === 'files' ? scope.wants('remote', path) : scope.enters(path)) &&
        (!path.includes('/') || scope.enters(parentOf(path))) &&
        ![path, ...foldersAbove([path])].some(scope.whyHeldBack),
    );
    if (unlisted.length === 0) return;
    const spellings = spellingsOf(remote[kind].keys());
    await inParallel(unlisted, run.remote.pool.batch * job.connections, (path) =>
      lookUp(kind, path, spellings).catch((error) => {
        // The server cannot hold a name that cannot be sent to it. Its upload reports that.
        if (codeOf(error) !== 'bad-name') throw error;
      }),
    );
  };

  // From the top down, since a folder's spelling is part of every path in it.
  const levels: string[][] = [];
  for (const folder of new Set([...lastRun.folders, ...local.folders])) {
    const depth = folder.split('/').length;
    levels[depth] ??= [];
    levels[depth].push(folder);
  }
  for (const level of levels) await lookUpAll('folders', level ?? []);
  await lookUpAll('files', [...new Set([...lastRun.files.keys(), ...local.files.keys()])]);
}
