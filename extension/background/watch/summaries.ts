import { summarize } from '../../../shared/diff/show/summary.ts';
import type { Version } from '../../../shared/watch/history.ts';
import { rulesOf } from '../../../shared/watch/ignore-words.ts';
import { changeHistories, getHistory } from '../../storage/watch/histories.ts';
import { diffVersions } from '../../storage/watch/version-diffs.ts';
import { getWatch } from '../../storage/watch/watches.ts';
import { withWatchLock } from './lock.ts';

const OTHER_REGIONS = 'Changed before the present regions were on the page';

/**
 * Recomputes a watch's summaries after its rules changed, so ignored blocks are neither quoted nor counted as unread.
 */
export function summarizeAgain(id: string): Promise<void> {
  return withWatchLock(id, async () => {
    const [row, history] = await Promise.all([getWatch(id), getHistory(id)]);
    if (!row || !history) return;
    const times = history.versions.map(({ at }) => at);
    const found = new Map(
      await diffVersions(
        id,
        times,
        rulesOf(row.watch, row.state),
        (comparison, at) => [at, comparison.changed ? summarize(comparison) : ''] as const,
      ),
    );
    const summaryOf = ({ at, summary, movement }: Version): string | undefined =>
      summary === undefined || movement || !times.includes(at) ? summary : (found.get(at) ?? OTHER_REGIONS);
    await changeHistories([id], ({ versions }) => ({
      versions: versions.map((version) => ({ ...version, summary: summaryOf(version) })),
    }));
  });
}
