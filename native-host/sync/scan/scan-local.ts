import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { codeOf, Trouble } from '../../../shared/trouble.ts';
import { tryOrUndefined } from '../../../shared/try-or-undefined.ts';
import { CONFIG_FOLDER, DATA_FOLDER } from '../../files/folders.ts';
import { isInside } from '../../files/paths.ts';
import { explain } from '../../files/system-error.ts';
import { type FolderJob, heldBack, type SyncScope } from '../scope/scope.ts';
import { isPrivateDotfile, secretByContent, secretByName } from '../scope/secrets.ts';
import { localState } from '../state/file-state.ts';
import { isTemporary } from '../state/temporary-name.ts';
import { childOf, emptyTree, type FileTree, problemOf, skipPath } from '../state/tree.ts';

const LINK_LEAVES_FOLDER = 'It is a link that leaves the folder.';

/** The calls are synchronous because that is several times quicker. It yields now and then so the remote scan can go on. */
export async function scanLocal(job: FolderJob, scope: SyncScope, signal: AbortSignal): Promise<FileTree> {
  const tree = emptyTree();
  const ownFolders = [DATA_FOLDER, CONFIG_FOLDER].map((folder) => realPathOf(folder) ?? folder);
  let seen = 0;

  /** `ancestors` holds the real paths of the link's folder and of those above it. */
  const whySkipLink = (path: string, target: string | undefined, ancestors: readonly string[]): string | undefined => {
    if (target === undefined) return 'It is a link that leads nowhere.';
    if (job.direction !== 'upload') return 'It is a link, and nothing is written through links.';
    if (ancestors.some((folder) => isInside(folder, target))) return 'It is a link that loops.';
    if (scope.isNamed(path)) return undefined;
    if (!isInside(target, job.local)) return LINK_LEAVES_FOLDER;
    const stats = statSync(target);
    const isSecret =
      relative(job.local, target).split(sep).some(secretByName) ||
      (stats.isFile() && secretByContent(target, stats.size));
    if (isSecret) return 'It is a link to a secret.';
    const inside = relative(job.local, target).replaceAll(sep, '/');
    const isHeld = isPrivateDotfile(inside) && !scope.wasSynced(path) && scope.whyHeldBack(inside);
    return isHeld ? 'It is a link to a dotfile that is held back.' : undefined;
  };

  const visit = async (entry: Dirent, path: string, ancestors: readonly string[]): Promise<void> => {
    const isLink = entry.isSymbolicLink();
    const file = join(ancestors.at(-1) ?? '', entry.name);
    const real = isLink ? realPathOf(file) : file;
    const isFolder = isLink && real ? statSync(real).isDirectory() : entry.isDirectory();
    if (!isFolder && isTemporary(entry.name)) return void tree.temporaryFiles.add(path);
    if (!(isFolder ? scope.enters(path) : scope.wants('local', path))) {
      // A link must not be written through, even when it is not itself part of the job.
      if (isLink) tree.unscanned.add(path);
      return;
    }
    const isOwn = ownFolders.includes(real ?? file);
    const why = !isOwn && scope.whyHeldBack(path);
    if (why) return void tree.skipped.push(heldBack(path, why));
    const fault = isLink && whySkipLink(path, real, ancestors);
    if (fault) return skipPath(tree, path, fault === LINK_LEAVES_FOLDER ? 'outside-link' : 'link', fault);
    if (isOwn) return skipPath(tree, path, 'own-folder', "It holds Sitewake's own data and passwords.");
    if (isFolder) return walk(path, [...ancestors, real ?? file]);
    const stats = statSync(file);
    if (stats.isFile()) tree.files.set(path, localState(stats));
    else skipPath(tree, path, 'special', 'It is not a regular file.');
  };

  const walk = async (folder: string, ancestors: readonly string[]): Promise<void> => {
    const entries = readdirSync(ancestors.at(-1) ?? '', { withFileTypes: true });
    if (folder) tree.folders.add(folder);
    for (const entry of entries) {
      if (++seen % 256 === 0) await yieldToEventLoop(undefined, { signal });
      const path = childOf(folder, entry.name);
      await visit(entry, path, ancestors).catch((error) => {
        signal.throwIfAborted();
        tree.unscanned.add(path);
        const isUndecodable = codeOf(error) === 'ENOENT' && entry.name.includes('\ufffd');
        tree.failed.push(
          problemOf(path, isUndecodable ? new Trouble('bad-name', 'Its name is not UTF-8. Rename it.') : error),
        );
      });
    }
  };

  try {
    await walk('', [job.local]);
  } catch (cause) {
    signal.throwIfAborted();
    if (codeOf(cause) !== 'ENOENT') throw new Trouble('local-file', `Cannot read ${explain(cause)}`, { cause });
    tree.exists = false;
  }
  return tree;
}

function realPathOf(link: string): string | undefined {
  return tryOrUndefined(() => realpathSync.native(link));
}
