import { pause } from '../../../shared/pause.ts';
import type { Transaction } from '../database.ts';
import { commit } from './histories.ts';

type Work = (tx: Transaction) => Promise<unknown>;

const GATHER_MS = 50;

let group: { readonly works: Work[]; readonly results: Promise<unknown[]> } | undefined;

/**
 * `commit`, in one transaction with the other calls of the next moment. A transaction costs several times as much as a
 * small write in it. The works run at once and fail together, so no two may touch the same watch.
 */
export async function groupCommit<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  if (!group) {
    const works: Work[] = [];
    const results = pause(GATHER_MS).then(() => {
      group = undefined;
      return commit((tx) => Promise.all(works.map((each) => each(tx))));
    });
    group = { works, results };
  }
  const index = group.works.push(work) - 1;
  return (await group.results)[index] as Result;
}
