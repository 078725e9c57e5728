import { failedResult, recipeKey } from '../../../shared/pluck/check/check.ts';
import { checkTargetFetchedOrDrawn } from '../../../shared/pluck/check/check-drawn.ts';
import * as treeReaders from '../../../shared/pluck/check/tree-readers.ts';
import { proposeRepair } from '../../../shared/pluck/learn/repair.ts';
import { paced } from '../../../shared/pluck/paced.ts';
import type { PluckResult } from '../../../shared/pluck/result.ts';
import { withSecrets } from '../../../shared/render/steps/step.ts';
import { MINUTE } from '../../../shared/text/duration.ts';
import { codeOf, messageOf } from '../../../shared/trouble.ts';
import { announce } from '../../storage/announce.ts';
import { changePlucks, dueAfter, getPluck, PLUCKS } from '../../storage/pluck/plucks.ts';
import { backgroundMatcher } from '../core/matcher.ts';
import { tabRenderer } from '../core/tab-driver.ts';
import { pluckFetcher } from './load-page.ts';

/** The wait after a check that was cut short or found the network down, as it often is after sleep. */
const RETRY_MS = 10 * MINUTE;
const TRANSIENT_CODES = ['unreachable', 'timeout', 'cut-off'];

const running = new Map<string, { readonly done: Promise<void>; readonly stop: AbortController }>();
const fetcher = paced(pluckFetcher);

let announceTimer: ReturnType<typeof setTimeout> | undefined;

/** The Daily page reloads everything on each announcement, so they are batched. */
function announceSoon(): void {
  if (running.size === 0) clearTimeout(announceTimer);
  else if (announceTimer) return;
  const pause = running.size === 0 ? 0 : Math.min(1500, 100 * running.size);
  announceTimer = setTimeout(() => {
    announceTimer = undefined;
    announce(PLUCKS);
  }, pause);
}

export function refreshing(): string[] {
  return [...running.keys()];
}

export function stopRefreshing(): void {
  for (const { stop } of running.values()) stop.abort();
}

/** Checks targets that are not being checked already, and waits for them all. */
export async function refreshPlucks(ids: readonly string[], accept = false): Promise<void> {
  const fresh = ids.filter((id) => !running.has(id));
  const claimed = changePlucks(fresh, ({ intervalMs }) => ({
    dueAt: dueAfter(Date.now(), Math.min(intervalMs, RETRY_MS)),
  }));
  for (const id of fresh) {
    const stop = new AbortController();
    const done = claimed
      .then(() => refreshOne(id, stop.signal, accept))
      .catch((error) => (stop.signal.aborted ? undefined : Promise.reject(error)))
      .finally(() => {
        running.delete(id);
        announceSoon();
      });
    running.set(id, { done, stop });
  }
  await Promise.all([claimed, ...ids.map((id) => running.get(id)?.done)]);
}

async function refreshOne(id: string, signal: AbortSignal, accept: boolean): Promise<void> {
  const pluck = await getPluck(id);
  if (!pluck) return;
  const { target, login, result: earlier } = pluck;
  const result = await checkTargetFetchedOrDrawn(target, earlier, {
    fetcher,
    renderer: tabRenderer,
    rendered: pluck.rendered || undefined,
    steps: withSecrets(pluck.steps, pluck.stepSecrets),
    match: backgroundMatcher,
    treeReaders: async () => treeReaders,
    proposeRepair,
    now: Date.now,
    login,
    accept,
    signal,
  });
  const keep = (outcome: PluckResult): Promise<void> =>
    changePlucks(
      [id],
      (row) => {
        // It may have been edited meanwhile.
        if (recipeKey(row.target) !== recipeKey(target) || row.rendered !== pluck.rendered) return undefined;
        const wait = TRANSIENT_CODES.includes(outcome.failure?.code ?? '')
          ? Math.min(row.intervalMs, RETRY_MS)
          : row.intervalMs;
        // Trying a wrong password again and again could lock the account.
        const isRefused = outcome.failure?.code === 'sign-in-failed';
        return { result: outcome, dueAt: isRefused ? undefined : dueAfter(outcome.checked, wait) };
      },
      announceSoon,
    );
  await keep(result).catch((error) => {
    if (codeOf(error) !== 'storage-full') throw error;
    return keep(failedResult(earlier, { code: 'storage-full', message: messageOf(error) }, result.checked));
  });
}
