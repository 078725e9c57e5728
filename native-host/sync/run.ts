import { mkdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { JobContext } from '../../shared/job/progress.ts';
import { Trash } from '../files/trash.ts';
import type { Remote } from '../ftp/remote.ts';
import type { LastRun } from './last-run.ts';
import { sourceOf, type Trees } from './pairs.ts';
import type { Report } from './report.ts';
import type { FolderJob, Scope } from './scope.ts';
import { spelledPath } from './spellings.ts';
import type { FileState } from './stamps.ts';
import { temporaryName } from './temporary-name.ts';
import { parentOf, problemOf, type Side } from './tree.ts';

/** What is there before the folders are scanned. */
export interface Setting {
  readonly job: FolderJob;
  readonly context: JobContext;
  readonly remote: Remote;
  readonly report: Report;
}

/** One pass over two scanned folders, and what its steps share. */
export class Run implements Setting {
  readonly job: FolderJob;
  readonly context: JobContext;
  readonly remote: Remote;
  readonly report: Report;
  readonly signal: AbortSignal;
  readonly trash: Readonly<Record<Side, Trash>>;
  /** How many files are in hand at once: enough that every connection has the next one waiting. */
  readonly width: number;
  /** Temporary files of earlier runs that no step has taken up. */
  readonly leftovers: Readonly<Record<Side, Set<string>>>;
  /** The hashes of files that are on both sides when this run ends. */
  readonly safe = new Set<string>();
  /** Folders on the server in which files cannot be renamed. */
  readonly withoutRename = new Set<string>();
  readonly #made = { local: new Map<string, Promise<void>>(), remote: new Map<string, Promise<void>>() };

  constructor(
    { job, context, remote, report }: Setting,
    readonly scope: Scope,
    readonly trees: Trees,
    readonly lastRun: LastRun,
  ) {
    [this.job, this.context, this.remote, this.report, this.signal] = [job, context, remote, report, context.signal];
    this.trash = { local: new Trash(job.local), remote: new Trash(job.local, remote.addressOf(job.remote)) };
    this.width = job.connections * 5;
    this.leftovers = { local: new Set(trees.local.leftovers), remote: new Set(trees.remote.leftovers) };
  }

  /** A pair's path from the top of one side. */
  nameOn(side: Side, path: string): string {
    return side === sourceOf(this.job.direction) ? path : this.scope.targetOf(path);
  }

  /** A pair's full path on one side. */
  pathOn(side: Side, path: string): string {
    return this.fullPath(side, this.nameOn(side, path));
  }

  fullPath(side: Side, path: string): string {
    return side === 'local'
      ? join(this.job.local, path)
      : posix.join(this.job.remote, spelledPath(this.trees.remote, path));
  }

  /** Where this version of the source's file goes first, and whether an earlier run has begun it. */
  temporary(side: Side, path: string, { size, stamp }: FileState): { path: string; isBegun: boolean } {
    const name = temporaryName(this.nameOn(side, path), this.lastRun.key, `${size} ${stamp}`);
    return { path: this.fullPath(side, name), isBegun: this.leftovers[side].delete(name) && stamp !== '' };
  }

  makeFolder(side: Side, folder: string): Promise<void> {
    const tree = this.trees[side];
    const make = async (): Promise<void> => {
      if (folder ? tree.folders.has(folder) : tree.exists) return;
      if (folder) await this.makeFolder(side, parentOf(folder));
      if (side === 'local') mkdirSync(this.fullPath(side, folder), { recursive: true });
      else await this.remote.makeFolder(this.fullPath(side, folder), { parents: !folder });
      if (folder) tree.folders.add(folder);
    };
    const made = this.#made[side].get(folder) ?? make();
    this.#made[side].set(folder, made);
    return made;
  }

  /** Whether `work` went well. Its failure is reported, unless it ends the whole run. */
  async attempt(item: string, work: () => Promise<unknown>): Promise<boolean> {
    const { pool } = this.remote;
    try {
      if (pool.failure) throw pool.failure;
      await work();
      return true;
    } catch (error) {
      if (pool.failure) throw pool.failure;
      this.report.fail(problemOf(item, error));
      return false;
    }
  }
}
