import { useMemo } from 'preact/hooks';
import { type Comparison, compareSnapshots } from '../../../../shared/diff/compare.ts';
import type { Rules } from '../../../../shared/diff/rules.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import type { VersionRange } from '../../../../shared/watch/history.ts';
import { loadSnapshot } from '../../../storage/watch/snapshots.ts';
import { loadSheets } from '../../../storage/watch/style-sheets.ts';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';
import type { KeptSheets } from '../../../ui/kept-sheets.ts';

/** What a version needs to be shown as it was. */
interface PageResources {
  readonly url: string;
  readonly sheets: KeptSheets;
}

interface ComparisonResult {
  readonly pages?: { comparison: Comparison; before: PageResources; after: PageResources };
  readonly problem?: string;
}

async function compare(id: string, { from, to }: VersionRange, rules: Rules): Promise<ComparisonResult> {
  try {
    const [before, after, older, newer] = await Promise.all([
      loadSnapshot(id, from),
      loadSnapshot(id, to),
      loadSheets(id, from),
      loadSheets(id, to),
    ]);
    const comparison = await compareSnapshots(before, after, rules);
    return {
      pages: { comparison, before: { url: before.url, sheets: older }, after: { url: after.url, sheets: newer } },
    };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

/**
 * When only the rules change, the old result stays until the new one is ready, which keeps the focus and scroll
 * position.
 */
export function useComparison(id: string, range: VersionRange, rules: Rules): ComparisonResult {
  const last = useMemo<{ result?: ComparisonResult }>(() => ({}), [range.from, range.to]);
  last.result = useLoaded([], () => compare(id, range, rules), [last, rules]) ?? last.result;
  return last.result ?? {};
}
