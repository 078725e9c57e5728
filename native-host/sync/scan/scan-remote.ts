import { posix } from 'node:path';
import { count, shorten } from '../../../shared/text/format.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { ifRefused } from '../../remote/interface/errors.ts';
import type { RemoteEntry, RemoteFileSystem, RemoteListing } from '../../remote/interface/file-system.ts';
import { awaitAll } from '../run/parallel.ts';
import type { FolderJob, SyncScope } from '../scope/scope.ts';
import { LARGE_BYTES } from '../state/content.ts';
import { remoteState } from '../state/file-state.ts';
import { isTemporary } from '../state/temporary-name.ts';
import { childOf, emptyTree, type FileTree, problemOf, skipPath, TREE_LIMITS } from '../state/tree.ts';

/** With more folders than this, the connections have enough to do anyway. */
const MAX_PREFETCHED_FOLDERS = 200;

export const LINK_ON_SERVER = 'It is a link on the server, which is left as it is.';

/** Lists all folders at once, as far as the connections allow. The `known` ones are asked for without waiting for their parents. */
export async function scanRemote(
  remote: RemoteFileSystem,
  job: FolderJob,
  scope: SyncScope,
  known: ReadonlySet<string>,
  onFolder: (path: string) => void,
): Promise<FileTree> {
  const tree = emptyTree();
  const fullPath = (path: string): string => posix.join(job.remote, path);
  const foldersById = new Map<string, string>();
  const prefetched = new Map<string, Promise<RemoteListing>>();
  let seen = 0;

  const fail = (path: string, error: unknown): void => {
    if (remote.failure) throw remote.failure;
    tree.unscanned.add(path);
    tree.failed.push(problemOf(path, error));
  };

  /** Some servers show a link to a folder as a folder. `ancestors` holds the `folderId` of those above. */
  const visitFolder = async (
    path: string,
    { folderId }: RemoteEntry,
    ancestors: readonly (string | undefined)[],
  ): Promise<void> => {
    if (folderId && ancestors.includes(folderId))
      return skipPath(tree, path, 'link', 'It is a link on the server that loops.');
    if (ancestors.length > TREE_LIMITS.depth) {
      throw new Trouble('too-deep', `It lies deeper than the limit of ${TREE_LIMITS.depth} folders.`);
    }
    const alias = folderId && foldersById.get(folderId);
    if (alias) tree.aliased.add(alias).add(path);
    else if (folderId) foldersById.set(folderId, path);
    const listing = await (prefetched.get(path) ?? remote.list(fullPath(path)));
    prefetched.delete(path);
    tree.folders.add(path);
    await walk(path, listing, [...ancestors, folderId]);
  };

  const visitOther = async (path: string, { kind }: RemoteEntry): Promise<void> => {
    if (kind !== 'link') return skipPath(tree, path, 'special', 'On the server it is not a regular file.');
    const file = job.direction === 'download' ? await remote.stat(fullPath(path)) : undefined;
    if (file) tree.files.set(path, remoteState(file));
    else skipPath(tree, path, 'link', LINK_ON_SERVER);
  };

  /** A held-back file is reported only where the user would expect it to be downloaded or deleted. */
  const noteHeldBack = (item: string): void => {
    const reason = `${scope.whyHeldBack(item)} and is on the server, where it is left.`;
    if (job.delete || job.direction === 'both') tree.skipped.push({ item, code: 'secret', reason });
  };

  const visitFiles = async (folder: string, files: readonly RemoteEntry[]): Promise<void> => {
    for (const file of await remote.withExactTimes(fullPath(folder), files, LARGE_BYTES)) {
      tree.files.set(childOf(folder, file.name), remoteState(file));
    }
  };

  const walk = async (
    folder: string,
    listing: RemoteListing,
    ancestors: readonly (string | undefined)[],
  ): Promise<void> => {
    onFolder(folder);
    seen += listing.entries.length;
    if (seen > TREE_LIMITS.entries) {
      const limit = count(TREE_LIMITS.entries, 'file');
      remote.close(new Trouble('too-large', `The server lists more than the limit of ${limit}. Sync it in parts.`));
    }
    if (listing.isTruncated) {
      const reason = `The server lists only ${listing.entries.length} of its entries. Spread them over more folders, or ask the server's owner to raise its limit.`;
      tree.truncated.add(folder);
      tree.failed.push({ item: `${folder || '.'}/`, code: 'cut-listing', reason });
    }
    const [line] = listing.unparsed;
    if (line !== undefined) {
      const reason = `${count(listing.unparsed.length, 'line')} of its listing could not be understood: "${shorten(line, 120)}".`;
      tree.failed.push({ item: `${folder || '.'}/`, code: 'bad-listing', reason });
    }
    for (const name of listing.undecodable) {
      // Only FTP has a charset to choose.
      const [code, advice] =
        job.server.protocol === 'sftp' ? ['bad-name', ' Rename it on the server.'] : ['other-charset', ''];
      const reason = `Its name is not ${remote.charset}.${advice}`;
      const item = childOf(folder, name);
      if (scope.wants('remote', item)) tree.failed.push({ item, code, reason });
    }
    const files: RemoteEntry[] = [];
    const visits: Promise<void>[] = [];
    for (const entry of listing.entries) {
      const path = childOf(folder, entry.name);
      const isFolder = entry.kind === 'folder';
      if (entry.kind === 'link' && job.direction !== 'download') tree.unscanned.add(path);
      if (!isFolder && isTemporary(entry.name)) tree.temporaryFiles.add(path);
      else if (!(isFolder ? scope.enters(path) : scope.wants('remote', path))) continue;
      else if (entry.kind === 'reserved') tree.unscanned.add(path);
      else if (scope.whyHeldBack(path)) noteHeldBack(path);
      else if (entry.kind === 'file') files.push(entry);
      else
        visits.push(
          (isFolder ? visitFolder(path, entry, ancestors) : visitOther(path, entry)).catch((error) =>
            fail(path, error),
          ),
        );
    }
    await awaitAll([visitFiles(folder, files), ...visits]);
  };

  /** Servers use the same words for a folder that is missing and one that may not be entered. */
  const isListedInParent = async (): Promise<boolean> => {
    if (job.direction === 'upload') return false;
    const above = await remote.list(posix.dirname(job.remote)).catch(ifRefused);
    return above?.entries.some(({ name, kind }) => kind === 'folder' && name === posix.basename(job.remote)) ?? false;
  };

  // This matters only if the listing is refused. Asked now, it shares the listing's round trip.
  const isFolder = remote.isFolder(job.remote);
  const top = Promise.all([
    remote.list(job.remote).catch(async (error) => {
      ifRefused(error);
      if ((await isFolder) || (await isListedInParent()))
        throw new Trouble('refused', `${job.remote}: ${error.message}`);
    }),
    remote.folderIdOf(job.remote),
    isFolder,
  ]);
  for (const folder of [...known].filter(scope.enters).sort().slice(0, MAX_PREFETCHED_FOLDERS)) {
    const listing = remote.list(fullPath(folder));
    prefetched.set(folder, listing);
    // If the folder is gone, nobody awaits this listing.
    listing.catch(() => {});
  }
  const [listing, folderId] = await top;
  if (listing) await walk('', listing, [folderId]);
  else tree.exists = false;
  return tree;
}
