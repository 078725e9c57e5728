import { mkdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { JobContext } from '../../../shared/job/progress.ts';
import { Trash } from '../../files/trash.ts';
import type { RemoteFileSystem } from '../../remote/interface/file-system.ts';
import type { FolderJob, SyncScope } from '../scope/scope.ts';
import { LARGE_BYTES } from '../state/content.ts';
import { type FileState, trustedStamp } from '../state/file-state.ts';
import { serverPathOf } from '../state/server-names.ts';
import type { SyncState } from '../state/sync-state.ts';
import { temporaryName } from '../state/temporary-name.ts';
import { type FileTrees, parentOf, problemOf, type SyncSide, sourceOf } from '../state/tree.ts';
import type { SyncReport } from './report.ts';

/** What a run has before the folders are scanned. */
export type SyncSetup = Pick<SyncRun, 'job' | 'context' | 'remote' | 'report'>;

/** One sync of two scanned folders, with what its steps share. */
export class SyncRun {
  readonly job: FolderJob;
  readonly context: JobContext;
  readonly remote: RemoteFileSystem;
  readonly report: SyncReport;
  readonly signal: AbortSignal;
  readonly trash: Readonly<Record<SyncSide, Trash>>;
  /** How many files are worked on at once. */
  readonly concurrency: number;
  /** Files up to this size are hashed as they are copied. In another checkout, only its hash identifies a file. */
  readonly hashedBytes: number;

  /** The hashes of files that are on both sides when this run ends. */
  readonly syncedHashes = new Set<string>();
  /** Local files and folders that could not be compared, and so may be missing on the server. */
  readonly unsent = new Set<string>();
  /** Folders on the server in which files cannot be renamed. */
  readonly noRenameFolders = new Set<string>();
  readonly #madeFolders = { local: new Map<string, Promise<void>>(), remote: new Map<string, Promise<void>>() };

  constructor(
    { job, context, remote, report }: SyncSetup,
    readonly scope: SyncScope,
    readonly trees: FileTrees,
    readonly lastRun: SyncState,
  ) {
    [this.job, this.context, this.remote, this.report, this.signal] = [job, context, remote, report, context.signal];
    const { jobId } = context;
    this.trash = {
      local: new Trash(job.local, { jobId }),
      remote: new Trash(job.local, { origin: remote.addressOf(job.remote), jobId }),
    };
    this.concurrency = remote.concurrency;
    this.hashedBytes = job.stateFile === undefined ? LARGE_BYTES : Infinity;
  }

  /** A pair's path from the top of one side. */
  nameOn(side: SyncSide, path: string): string {
    return side === sourceOf(this.job.direction) ? path : this.scope.targetOf(path);
  }

  /** A pair's full path on one side. */
  pathOn(side: SyncSide, path: string): string {
    return this.fullPath(side, this.nameOn(side, path));
  }

  fullPath(side: SyncSide, path: string): string {
    return side === 'local'
      ? join(this.job.local, path)
      : posix.join(this.job.remote, serverPathOf(this.trees.remote, path));
  }

  /** The temporary file for this version of the source, and whether an earlier run has left part of it there. */
  temporary(side: SyncSide, path: string, { size, stamp }: FileState): { path: string; isPartial: boolean } {
    const name = temporaryName(this.nameOn(side, path), this.lastRun.key, `${size} ${stamp}`);
    return { path: this.fullPath(side, name), isPartial: this.trees[side].temporaryFiles.delete(name) && stamp !== '' };
  }

  makeFolder(side: SyncSide, folder: string): Promise<void> {
    const tree = this.trees[side];
    const make = async (): Promise<void> => {
      if (folder ? tree.folders.has(folder) : tree.exists) return;
      if (folder) await this.makeFolder(side, parentOf(folder));
      if (side === 'local') mkdirSync(this.fullPath(side, folder), { recursive: true });
      else await this.remote.makeFolder(this.fullPath(side, folder), { parents: !folder });
      if (folder) tree.folders.add(folder);
    };
    const made = this.#madeFolders[side].get(folder) ?? make();
    this.#madeFolders[side].set(folder, made);
    return made;
  }

  /** Notes that a copy has made both sides equal. Without a hash, the stamp is all that can show a later edit. */
  recordCopy(path: string, local: FileState, hash: string, remoteStamp: string, remoteStableAt?: number): void {
    const localStamp = hash ? trustedStamp(local) : local.stamp;
    this.lastRun.record(path, { size: local.size, hash, local: localStamp, remote: remoteStamp }, remoteStableAt);
    if (hash) this.syncedHashes.add(hash);
  }

  /** Whether `work` went well. Its failure is reported, unless it ends the whole run. */
  async attempt(item: string, work: () => Promise<unknown>): Promise<boolean> {
    try {
      if (this.remote.failure) throw this.remote.failure;
      await work();
      return true;
    } catch (error) {
      if (this.remote.failure) throw this.remote.failure;
      this.report.fail(problemOf(item, error));
      return false;
    }
  }
}
