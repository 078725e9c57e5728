import { checkTarget, recipeKey } from '../../../shared/pluck/check/check.ts';
import * as treeReaders from '../../../shared/pluck/check/tree-readers.ts';
import { paced } from '../../../shared/pluck/paced.ts';
import type { PluckResult } from '../../../shared/pluck/result.ts';
import { MINUTE } from '../../../shared/text/duration.ts';
import { codeOf, messageOf } from '../../../shared/trouble.ts';
import { announce } from '../../storage/announce.ts';
import { changePlucks, dueAfter, getPluck, PLUCKS } from '../../storage/pluck/plucks.ts';
import { backgroundMatcher } from '../core/matcher.ts';
import { fetcherFor } from './load-page.ts';

/** After a check that was cut short, or that found the network down, as it often is on waking. */
const RETRY_MS = 10 * MINUTE;
const PASSING = ['unreachable', 'timeout', 'cut-off'];

const running = new Map<string, { readonly done: Promise<void>; readonly stop: AbortController }>();
const fetchers = { plain: paced(fetcherFor(false)), rendered: fetcherFor(true) };

let telling: ReturnType<typeof setTimeout> | undefined;

/** The Daily page reads everything again when it is told, so many results are told of together. */
function tell(): void {
  if (running.size === 0) clearTimeout(telling);
  else if (telling) return;
  const pause = running.size === 0 ? 0 : Math.min(1500, 100 * running.size);
  telling = setTimeout(() => {
    telling = undefined;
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
        tell();
      });
    running.set(id, { done, stop });
  }
  await Promise.all([claimed, ...ids.map((id) => running.get(id)?.done)]);
}

async function refreshOne(id: string, signal: AbortSignal, accept: boolean): Promise<void> {
  const pluck = await getPluck(id);
  if (!pluck) return;
  const { target, login, result: earlier } = pluck;
  const result = await checkTarget(target, earlier, {
    fetcher: pluck.rendered ? fetchers.rendered : fetchers.plain,
    match: backgroundMatcher,
    treeReaders: async () => treeReaders,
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
        const wait = PASSING.includes(outcome.failure?.code ?? '')
          ? Math.min(row.intervalMs, RETRY_MS)
          : row.intervalMs;
        return { result: outcome, dueAt: dueAfter(outcome.checked, wait) };
      },
      tell,
    );
  await keep(result).catch((error) => {
    if (codeOf(error) !== 'storage-full') throw error;
    const failure = { code: 'storage-full', message: messageOf(error) };
    return keep({ fields: [], items: [], ...earlier, checked: result.checked, failure });
  });
}
