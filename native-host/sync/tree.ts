import type { Stats } from 'node:fs';
import type { SyncProblem } from '../../shared/job/sync-job.ts';
import { HOUR, MINUTE, SECOND } from '../../shared/text/duration.ts';
import { codeOf } from '../../shared/trouble.ts';
import { explain } from '../files/system-error.ts';
import type { RemoteFile } from '../ftp/listing.ts';

export type Side = 'local' | 'remote';

export interface FileState extends RemoteFile {
  /** Changes when the file does. It is only ever compared with an earlier stamp of the same side. */
  readonly stamp: string;
  /** Until this moment the file could be edited without getting a new stamp. */
  readonly settlesAt: number;
  readonly mode?: number;
  /** Of the content, when it is known. */
  hash?: string;
}

/** What one side holds. Paths count from its top and are joined by `/`. */
export interface Tree {
  exists: boolean;
  readonly files: Map<string, FileState>;
  readonly folders: Set<string>;
  /** What was passed over or could not be read. Nothing at or below these is judged, written or deleted. */
  readonly blind: Set<string>;
  /** Folders that have a second name, so deleting in one would delete in the other. */
  readonly aliased: Set<string>;
  /** Temporary files of runs that were cut short. */
  readonly leftovers: string[];
  readonly skipped: SyncProblem[];
  /** With any of these, the tree may hold more than is known. */
  readonly failed: SyncProblem[];
}

export const TREE_LIMITS = { depth: 100, entries: 1_000_000 } as const;

const CLOCK_SLACK_MS = 500;

export function emptyTree(): Tree {
  const sets = { folders: new Set<string>(), blind: new Set<string>(), aliased: new Set<string>() };
  return { exists: true, files: new Map(), ...sets, leftovers: [], skipped: [], failed: [] };
}

export function localState(stats: Stats): FileState {
  const { size, mtimeMs: time, ctimeMs, mode } = stats;
  // The time of the last change of any kind gives away an edit that put the modification time back.
  const stamp = `${Math.round(time * 1000).toString(36)}.${Math.round(ctimeMs * 1000).toString(36)}`;
  const grain = ctimeMs % 10 === 0 && time % SECOND === 0 ? 2 * SECOND : 20;
  return { size, time, grain, stamp, settlesAt: settling(time, grain, 0), mode: mode & 0o777 };
}

export function remoteState({ size, time, grain }: RemoteFile, mode?: number): FileState {
  const stamp = time === undefined ? '' : (time / SECOND).toString(36);
  return { size, time, grain, stamp, settlesAt: settling(time ?? 0, grain, CLOCK_SLACK_MS), mode };
}

/** The clock that gave `time` may be in any zone, and zones differ by quarters of an hour. */
function settling(time: number, grain: number, slack: number): number {
  const now = Date.now();
  if (grain > MINUTE || Math.abs(now - time) > 15 * HOUR) return 0;
  const zone = 15 * MINUTE;
  const settled = time + Math.round((now - time) / zone) * zone + grain + slack;
  return settled > now && settled < now + grain + slack + 2 * SECOND ? settled : 0;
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

export function problemOf(item: string, error: unknown): SyncProblem {
  const code = codeOf(error) ?? 'failed';
  return { item, code: /^E[A-Z]+$/.test(code) ? 'local-file' : code, reason: explain(error) };
}
