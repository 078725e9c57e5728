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
  /** For each rank, how many uploads are not live yet, and the first that failed. */
  readonly #ranks = RANKS.map((): { pending: number; failed?: string } => ({ pending: 0 }));
  readonly #staged = new Map<CopyStep, StagedCopy>();
  /** The first file that did not reach each side. */
  readonly missing: Partial<Record<SyncSide, string>> = {};

  constructor(
    private readonly run: SyncRun,
    copies: readonly CopyStep[],
  ) {
    for (const copy of copies) {
      const own = this.#rankOf(copy);
      if (own) own.pending++;
    }
    for (const path of run.unsent) this.#noteFailure({ path, to: 'remote', rank: publishRankOf({ path }) });
  }

  /** Each copy goes live when its turn comes, which may be in a later call. */
  start(copies: readonly CopyStep[]): Promise<void> {
    return inParallel(copies, this.run.concurrency, async (copy) => {
      const failed = this.#failedBelow(copy);
      if (failed !== undefined) return this.giveUp(copy, failed);
      let staged: StagedCopy | undefined;
      this.run.report.progress(copy.path);
      await this.run.attempt(copy.path, async () => {
        staged = await copy.stage();
      });
      if (!staged) this.giveUp(copy);
      else if (this.#isDue(copy)) await this.#commit(copy, staged);
      else this.#staged.set(copy, staged);
    });
  }

  /** Removes the staged files whose turn never came, because an upload before them failed. */
  discardRest(): Promise<void> {
    return inParallel([...this.#staged], this.run.concurrency, async ([copy, staged]) => {
      this.giveUp(copy, this.#failedBelow(copy));
      await staged.discard?.();
    });
  }

  /** For a copy that failed, or that is left because `awaited` did. */
  giveUp(copy: CopyStep, awaited?: string): void {
    if (awaited !== undefined) reportWaiting(this.run, copy.path, awaited);
    this.#noteFailure(copy);
    this.run.report.done++;
  }

  async #commit(copy: CopyStep, staged: StagedCopy, hasWaited = false): Promise<void> {
    const { remote, job, concurrency, report } = this.run;
    if (!(await this.run.attempt(copy.path, () => staged.commit(hasWaited)))) return this.giveUp(copy);
    report.done++;
    report.progress();
    const own = this.#rankOf(copy);
    if (!own || --own.pending > 0) return;
    // Only checks and renames are left, and many of those share a round trip.
    const due = [...this.#staged].filter(([next]) => this.#isDue(next));
    for (const [next] of due) this.#staged.delete(next);
    await inParallel(due, Math.max(concurrency, remote.batchSize * job.connections), (next) =>
      this.#commit(...next, true),
    );
  }

  #rankOf({ rank }: Pick<CopyStep, 'rank'>): { pending: number; failed?: string } | undefined {
    return rank === undefined ? undefined : this.#ranks[rank];
  }

  #isDue({ rank = 0 }: CopyStep): boolean {
    return this.#ranks.slice(0, rank).every(({ pending, failed }) => pending === 0 && failed === undefined);
  }

  #failedBelow({ rank = 0 }: CopyStep): string | undefined {
    return this.#ranks.slice(0, rank).find(({ failed }) => failed !== undefined)?.failed;
  }

  #noteFailure(copy: Pick<CopyStep, 'path' | 'to' | 'rank'>): void {
    const own = this.#rankOf(copy);
    if (own) own.failed ??= copy.path;
    this.missing[own ? 'remote' : copy.to] ??= copy.path;
  }
}

export function reportWaiting({ report }: SyncRun, item: string, awaited: string): void {
  const reason = `It waits for ${awaited}, which failed. Mend that or leave it out, and sync again.`;
  report.skip({ item, code: 'waiting', reason });
}
