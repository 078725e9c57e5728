import { groupBy } from '../../../shared/group-by.ts';
import type { SyncJob, SyncProblem } from '../../../shared/job/sync-job.ts';
import { codeOf } from '../../../shared/trouble.ts';
import type { TroubleCode } from '../../../shared/trouble-code.ts';
import { explain } from '../../files/system-error.ts';
import type { FileState } from './file-state.ts';

export type SyncSide = 'local' | 'remote';
export type SyncDirection = SyncJob['direction'];
export type FileTrees = Readonly<Record<SyncSide, FileTree>>;

export function otherSide(side: SyncSide): SyncSide {
  return side === 'local' ? 'remote' : 'local';
}

/** The side that a one-way sync copies from. */
export function sourceOf(direction: SyncDirection): SyncSide {
  return direction === 'download' ? 'remote' : 'local';
}

/** What one side holds. Paths count from its top and are joined by `/`. */
export interface FileTree {
  exists: boolean;
  readonly files: Map<string, FileState>;
  readonly folders: Set<string>;
  /** Paths that were skipped or unreadable. Nothing at or below them is compared, written or deleted. */
  readonly unscanned: Set<string>;
  /** Folders that have a second name, so deleting in one would delete in the other. */
  readonly aliased: Set<string>;
  /** Folders of which the server listed only a part. */
  readonly truncated: Set<string>;
  /** The name that the server gives a file or folder, where it differs from ours. */
  readonly serverNames: Map<string, string>;
  /** Temporary files of earlier runs that this one has not resumed. */
  readonly temporaryFiles: Set<string>;
  readonly skipped: SyncProblem[];
  /** With any of these, the tree may hold more than is known. */
  readonly failed: SyncProblem[];
}

export const TREE_LIMITS = { depth: 100, entries: 1_000_000 } as const;

export function emptyTree(): FileTree {
  return {
    exists: true,
    files: new Map(),
    folders: new Set(),
    unscanned: new Set(),
    aliased: new Set(),
    truncated: new Set(),
    serverNames: new Map(),
    temporaryFiles: new Set(),
    skipped: [],
    failed: [],
  };
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function childOf(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** Whether `paths` has `path` or a folder above it. */
export function isWithin(path: string, paths: { has(path: string): boolean; size: number }): boolean {
  return paths.size > 0 && (paths.has(path) || (path !== '' && isWithin(parentOf(path), paths)));
}

export function skipPath(tree: FileTree, item: string, code: string, reason: string): void {
  tree.unscanned.add(item);
  tree.skipped.push({ item, code, reason });
}

/** Every folder that one of `paths` lies in, but for the top. */
export function foldersAbove(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) {
    for (let folder = parentOf(path); folder && !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  }
  return folders;
}

export function problemOf(item: string, error: unknown): SyncProblem & { readonly code: TroubleCode } {
  const code = codeOf(error) ?? 'failed';
  return { item, code: /^E[A-Z]+$/.test(code) ? 'local-file' : code, reason: explain(error) };
}

/** Groups what lies equally deep, from the top down. */
export function byDepth<Item>(items: readonly Item[], pathOf: (item: Item) => string): Item[][] {
  const depthOf = (item: Item): number => pathOf(item).split('/').length;
  return groupBy(items, depthOf).sort(([a], [b]) => depthOf(a) - depthOf(b));
}
