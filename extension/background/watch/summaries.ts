import { compareSnapshots } from '../../../shared/diff/compare.ts';
import { summarize } from '../../../shared/diff/summary.ts';
import { rulesOf } from '../../../shared/watch/ignore-words.ts';
import { changeHistories, getHistory } from '../../storage/watch/histories.ts';
import { loadSnapshot } from '../../storage/watch/snapshots.ts';
import { getWatch } from '../../storage/watch/watches.ts';

/** After the rules have changed: what is ignored now must not be quoted, nor count as unread. */
export function summarizeAgain(id: string): Promise<void> {
  return navigator.locks.request(`watch ${id}`, async () => {
    const [row, history] = await Promise.all([getWatch(id), getHistory(id)]);
    if (!row || !history) return;
    const summaries = new Map<number, string>();
    for (const [index, { at, summary }] of history.versions.entries()) {
      const earlier = history.versions[index - 1];
      if (summary === undefined || !earlier) continue;
      try {
        const [before, after] = await Promise.all([loadSnapshot(id, earlier.at), loadSnapshot(id, at)]);
        const { changed, changes } = compareSnapshots(before, after, rulesOf(row.watch));
        summaries.set(at, changed ? summarize(changes) : '');
      } catch {
        summaries.set(at, 'Changed before the present regions were on the page');
      }
    }
    await changeHistories([id], ({ versions }) => ({
      versions: versions.map((version) => ({ ...version, summary: summaries.get(version.at) ?? version.summary })),
    }));
  });
}
