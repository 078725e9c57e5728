import { posix } from 'node:path';
import { SECOND } from '../../shared/text/duration.ts';
import { count, shorten } from '../../shared/text/format.ts';
import { Trouble } from '../../shared/trouble.ts';
import type { Entry, Listing } from '../ftp/listing.ts';
import { ifRefused, type Remote } from '../ftp/remote.ts';
import { inParallel } from './parallel.ts';
import type { FolderJob, Scope } from './scope.ts';
import { isTemporary } from './temporary-name.ts';
import { childOf, emptyTree, problemOf, remoteState, TREE_LIMITS, type Tree } from './tree.ts';

/** Lists all folders at once, as far as the connections allow. `onFolder` hears of each. */
export async function scanRemote(
  remote: Remote,
  job: FolderJob,
  scope: Scope,
  onFolder: (path: string) => void,
): Promise<Tree> {
  const tree = emptyTree();
  const fullPath = (path: string): string => posix.join(job.remote, path);
  const foldersByUnique = new Map<string, string>();
  let seen = 0;

  const skip = (item: string, code: string, reason: string): void => {
    tree.blind.add(item);
    tree.skipped.push({ item, code, reason });
  };

  const fail = (path: string, error: unknown): void => {
    if (remote.pool.failure) throw remote.pool.failure;
    tree.blind.add(path);
    tree.failed.push(problemOf(path, error));
  };

  /** Some servers show a link to a folder as a folder. `trail` holds the `unique` of those above. */
  const visitFolder = async (
    path: string,
    { unique }: Entry,
    trail: readonly (string | undefined)[],
  ): Promise<void> => {
    if (unique && trail.includes(unique)) return skip(path, 'link', 'It is a link on the server that loops.');
    if (trail.length > TREE_LIMITS.depth) {
      throw new Trouble('too-deep', `It lies deeper than the limit of ${TREE_LIMITS.depth} folders.`);
    }
    const twin = unique && foldersByUnique.get(unique);
    if (twin) tree.aliased.add(twin).add(path);
    else if (unique) foldersByUnique.set(unique, path);
    const listing = await remote.list(fullPath(path));
    tree.folders.add(path);
    await walk(path, listing, [...trail, unique]);
  };

  const visitFile = async (path: string, entry: Entry): Promise<void> => {
    if (entry.kind === 'other') return skip(path, 'special', 'On the server it is not a regular file.');
    if (entry.kind === 'link') {
      const file = job.direction === 'download' ? await remote.stat(fullPath(path)) : undefined;
      if (file) tree.files.set(path, remoteState(file));
      else skip(path, 'link', 'It is a link on the server, which is left as it is.');
      return;
    }
    // LIST gives the minute at best, which would hide an edit that keeps the size.
    const time = entry.grain > SECOND && remote.offers('MDTM') ? await remote.timeOf(fullPath(path)) : undefined;
    tree.files.set(
      path,
      remoteState(time === undefined ? entry : { size: entry.size, time, grain: SECOND }, entry.mode),
    );
  };

  const walk = async (folder: string, listing: Listing, trail: readonly (string | undefined)[]): Promise<void> => {
    onFolder(folder);
    seen += listing.entries.length;
    if (seen > TREE_LIMITS.entries) {
      const limit = count(TREE_LIMITS.entries, 'file');
      remote.pool.close(
        new Trouble('too-large', `The server lists more than the limit of ${limit}. Sync it in parts.`),
      );
    }
    const [line] = listing.garbled;
    if (line !== undefined) {
      const reason = `${count(listing.garbled.length, 'line')} of its listing could not be understood: "${shorten(line, 120)}".`;
      tree.failed.push({ item: `${folder || '.'}/`, code: 'bad-listing', reason });
    }
    for (const name of listing.misspelled) {
      const reason = `Its name is not ${remote.pool.site.charset.name}. Give the server's charset, as in --charset windows-1252.`;
      const item = childOf(folder, name);
      if (scope.wants('remote', item)) tree.failed.push({ item, code: 'bad-name', reason });
    }
    await inParallel(listing.entries, 4096, async (entry) => {
      const path = childOf(folder, entry.name);
      const isFolder = entry.kind === 'folder';
      if (!isFolder && isTemporary(entry.name)) return void tree.leftovers.push(path);
      if (!(isFolder ? scope.enters(path) : scope.wants('remote', path)) || scope.secretOf(path)) return;
      await (isFolder ? visitFolder(path, entry, trail) : visitFile(path, entry)).catch((error) => fail(path, error));
    });
  };

  const [listing, unique] = await Promise.all([
    remote.list(job.remote).catch(async (error) => {
      ifRefused(error);
      if (await remote.isFolder(job.remote)) throw new Trouble('refused', `${job.remote}: ${error.message}`);
    }),
    remote.uniqueOf(job.remote),
  ]);
  if (listing) await walk('', listing, [unique]);
  else tree.exists = false;
  return tree;
}
