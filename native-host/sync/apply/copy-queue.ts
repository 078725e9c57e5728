import type { FilePair } from '../plan/pairs.ts';
import type { SyncPlan } from '../plan/plan.ts';
import { inParallel } from '../run/parallel.ts';
import type { SyncRun } from '../run/sync-run.ts';
import type { SyncSide } from '../state/tree.ts';
import { keepBoth } from './conflict.ts';
import { download } from './download.ts';
import { type PublishRank, publishRankOf, RANKS } from './publish-order.ts';
import { type StagedCopy, stageUpload } from './upload.ts';

export interface CopyStep {
  readonly path: string;
  readonly to: SyncSide;
  readonly size: number;
  readonly isFolder?: boolean;
  /** Only for a step that uploads a file. */
  readonly rank?: PublishRank;
  /** Does all that visitors cannot see yet. */
  stage(): Promise<StagedCopy>;
}

export function copiesOf(run: SyncRun, { files, newFolders }: SyncPlan): CopyStep[] {
  const inOneStep = (commit: () => Promise<void>) => async (): Promise<StagedCopy> => ({ commit });
  const fetching = (pair: FilePair, make: typeof download, rank?: PublishRank): CopyStep[] => {
    const { path, remote } = pair;
    if (!remote) return [];
    return [{ path, to: 'local', size: remote.size, rank, stage: inOneStep(() => make(run, pair, remote)) }];
  };
  const copies: CopyStep[] = [
    ...files.upload.map(
      (pair): CopyStep => ({
        path: pair.path,
        to: 'remote',
        size: pair.local?.size ?? 0,
        rank: publishRankOf(pair),
        stage: () => stageUpload(run, pair),
      }),
    ),
    ...files.download.flatMap((pair) => fetching(pair, download)),
    ...files.conflict.flatMap((pair) => fetching(pair, keepBoth, publishRankOf(pair))),
    ...newFolders.map(({ side, path }) => ({
      path,
      to: side,
      size: 0,
      isFolder: true,
      stage: inOneStep(() => run.makeFolder(side, path)),
    })),
  ];
  // Within a rank the largest go first, so that the run does not end with one long transfer on one connection.
  return copies.sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0) || b.size - a.size);
}

/**
 * Carries out copies in the order of their ranks. A page travels alongside the files that it needs, and only its
 * rename waits for them, so no connection stands idle.
 */
export class CopyQueue {
  /** For each rank, the uploads that are not live: still to come, or failed. */
  readonly #notLive = RANKS.map(() => new Set<string>());
  readonly #staged = new Map<CopyStep, StagedCopy>();
  /** The first file that did not reach each side. */
  readonly missing: Partial<Record<SyncSide, string>> = {};

  constructor(
    private readonly run: SyncRun,
    copies: readonly CopyStep[],
  ) {
    for (const { rank, path } of copies) if (rank !== undefined) this.#notLive[rank]?.add(path);
    for (const path of run.unsent) this.#notLive[publishRankOf({ path })]?.add(path);
    [this.missing.remote] = run.unsent;
  }

  /** Finishes each copy whose turn has come, and leaves the others staged for `publish`. */
  start(copies: readonly CopyStep[]): Promise<void> {
    return inParallel(copies, this.run.concurrency, (copy) =>
      this.#attempt(copy, async () => {
        this.run.report.progress(copy.path);
        const staged = await copy.stage();
        if (this.#awaitedBy(copy) === undefined) await this.#commit(copy, staged);
        else this.#staged.set(copy, staged);
      }),
    );
  }

  /** Renames the staged files rank by rank, many in a round trip. Those that wait for a failed upload are removed. */
  async publish(): Promise<void> {
    const { remote, job, concurrency } = this.run;
    for (const rank of RANKS) {
      const due = [...this.#staged].filter(([copy]) => copy.rank === rank);
      await inParallel(due, Math.max(concurrency, remote.batchSize * job.connections), ([copy, staged]) => {
        this.#staged.delete(copy);
        return this.#attempt(copy, async () => {
          const awaited = this.#awaitedBy(copy);
          if (awaited === undefined) return this.#commit(copy, staged, { hasWaited: true });
          this.missing.remote ??= awaited;
          reportWaiting(this.run, copy.path, awaited);
          await staged.discard?.();
        });
      });
    }
  }

  /** For a copy that cannot be tried. */
  giveUp(copy: CopyStep): void {
    this.missing[copy.to] ??= copy.path;
    this.run.report.done++;
  }

  #awaitedBy({ rank = 0 }: CopyStep): string | undefined {
    const [path] = this.#notLive.slice(0, rank).find(({ size }) => size > 0) ?? [];
    return path;
  }

  async #commit({ path, rank }: CopyStep, staged: StagedCopy, { hasWaited = false } = {}): Promise<void> {
    await staged.commit(hasWaited);
    if (rank !== undefined) this.#notLive[rank]?.delete(path);
  }

  async #attempt(copy: CopyStep, work: () => Promise<void>): Promise<void> {
    const { report } = this.run;
    if (!(await this.run.attempt(copy.path, work)))
      this.missing[copy.rank === undefined ? copy.to : 'remote'] ??= copy.path;
    if (!this.#staged.has(copy)) report.done++;
    report.progress();
  }
}

export function reportWaiting({ report }: SyncRun, item: string, awaited: string): void {
  const reason = `It waits for ${awaited}, which failed. Mend that or leave it out, and sync again.`;
  report.skip({ item, code: 'waiting', reason });
}
