import { codeOf } from '../../../shared/trouble.ts';
import { inParallel } from '../run/parallel.ts';
import type { SyncRun } from '../run/sync-run.ts';
import { isAsScanned, remoteState } from '../state/file-state.ts';
import { adoptServerName, indexSimilarNames, type SimilarNames, trailingSpaceVariants } from '../state/server-names.ts';
import { byDepth, foldersAbove, isWithin, nameOf, parentOf, skipPath } from '../state/tree.ts';

type EntryGroup = 'files' | 'folders';

const HIDDEN_REASON = 'The server does not list it, but does not say that it is gone either. So it is left as it is.';

/**
 * Asks by name for what the listings should have shown and did not. A server may cut a listing short, hide dotfiles or
 * files that the user cannot read, or list a file under another spelling.
 */
export async function findUnlisted(run: SyncRun): Promise<void> {
  const { job, scope, lastRun } = run;
  const { local, remote } = run.trees;
  const synced = { files: lastRun.files, folders: lastRun.folders };
  const isAbsent = run.remote.absenceTest(job.remote);
  const deletesLocally = job.direction === 'both' || (job.direction === 'download' && job.delete);
  const mayBeHidden = (path: string): boolean =>
    path.includes('/') && !remote.folders.has(parentOf(path))
      ? mayBeHidden(parentOf(path))
      : remote.truncated.has(parentOf(path)) || (job.direction !== 'download' && nameOf(path)[0] === '.');

  const lookUp = async (kind: EntryGroup, path: string, similarNames: SimilarNames): Promise<void> => {
    const isKnown = synced[kind].has(path);
    const wouldDeleteLocal = deletesLocally && (isKnown || job.direction === 'download');
    const similar = similarNames(path);
    if (!isKnown && !wouldDeleteLocal && similar.length === 0 && !mayBeHidden(path)) return;
    const isOnlyOnServer = (alias: string): boolean => !local[kind].has(alias) && !synced[kind].has(alias);
    const stored = trailingSpaceVariants(path).find((alias) => remote[kind].has(alias) && isOnlyOnServer(alias));
    if (stored && isKnown) return adoptServerName(remote, path, stored);

    const fullPath = run.fullPath('remote', path);
    if (await isAbsent(fullPath)) {
      if (wouldDeleteLocal && !run.remote.canProveAbsence && isWithin(path, remote.truncated))
        remote.unscanned.add(path);
      return;
    }
    const file = kind === 'files' ? await run.remote.stat(fullPath) : undefined;
    if (!file && !(kind === 'folders' && (await run.remote.isFolder(fullPath)))) {
      if (wouldDeleteLocal) skipPath(remote, path, 'hidden', HIDDEN_REASON);
      return;
    }
    // The server finds a name that it does not list, so a listed name that differs only in spelling is the same file.
    const alias = similar.find((other) => !file || isAsScanned(file, remote.files.get(other)));
    if (alias && isOnlyOnServer(alias)) return adoptServerName(remote, path, alias);
    // A local rename that changes only the spelling is carried out as a delete and an upload.
    if (alias && !isKnown) return;
    if (alias) return skipPath(remote, path, 'same-name', `The server takes it for ${alias}. Rename one of them.`);
    if (file) remote.files.set(path, remoteState(file));
    else remote.folders.add(path);
    for (const folder of foldersAbove([path])) remote.folders.add(folder);
  };

  const isUnlisted = (path: string): boolean =>
    !remote.files.has(path) &&
    !remote.folders.has(path) &&
    !isWithin(path, remote.unscanned) &&
    !isWithin(path, remote.files);
  const lookUpAll = async (kind: EntryGroup, paths: readonly string[]): Promise<void> => {
    const unlisted = paths.filter(
      (path) =>
        isUnlisted(path) &&
        (kind === 'files' ? scope.wants('remote', path) : scope.enters(path)) &&
        (!path.includes('/') || scope.enters(parentOf(path))) &&
        ![path, ...foldersAbove([path])].some(scope.whyHeldBack),
    );
    if (unlisted.length === 0) return;
    const similarNames = indexSimilarNames(remote[kind].keys());
    await inParallel(unlisted, run.remote.batchSize * job.connections, (path) =>
      lookUp(kind, path, similarNames).catch((error) => {
        // The server cannot hold a name that cannot be sent to it. Its upload reports that.
        if (codeOf(error) !== 'bad-name') throw error;
      }),
    );
  };

  // From the top down, since a folder's spelling is part of every path in it.
  const folders = [...new Set([...lastRun.folders, ...local.folders])];
  for (const level of byDepth(folders, (folder) => folder)) await lookUpAll('folders', level);
  await lookUpAll('files', [...new Set([...lastRun.files.keys(), ...local.files.keys()])]);
}
