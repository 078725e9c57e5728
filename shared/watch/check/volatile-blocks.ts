import { compareSnapshots, isSameSnapshot } from '../../diff/compare.ts';
import { ignoreOffer } from '../../diff/ignore-offer.ts';
import type { Difference } from '../../diff/match/word-diff.ts';
import type { Rules } from '../../diff/rules.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import { shorten } from '../../text/format.ts';
import type { VolatileBlock } from '../history.ts';
import type { WatchSecrets } from '../watch.ts';
import { findFailure } from './failure.ts';
import type { CheckContext, PageSource } from './fetch-page.ts';
import { fetchContent } from './follow-forwards.ts';

const MAX_BLOCKS = 20;

/** Fetches a page again, and gives the blocks in which it differs from `first`, which was fetched a moment ago. */
export async function refetchForVolatileBlocks(
  source: PageSource,
  secrets: WatchSecrets,
  first: Snapshot,
  rules: Rules,
  context: CheckContext,
): Promise<VolatileBlock[]> {
  const second = await fetchContent(source, secrets, context);
  if (isSameSnapshot(first, second.snapshot)) return [];
  if (findFailure(second, { requestedUrl: source.url, previous: first })) return [];
  return findVolatileBlocks(first, second.snapshot, rules);
}

/** Finds clocks, counters and adverts by comparing two fetches made a moment apart. */
export async function findVolatileBlocks(first: Snapshot, second: Snapshot, rules: Rules): Promise<VolatileBlock[]> {
  const comparison = await compareSnapshots(first, second, rules);
  // A check finds the volatile part of an address by itself, and goes on watching the rest of that block.
  const readdressed = new Set(
    comparison.addresses.flatMap(({ before, after }) =>
      before.text === after.text ? [before.address, after.address] : [],
    ),
  );
  const isOffered = ({ replacements, coarse }: Difference): boolean =>
    coarse !== undefined ||
    replacements.some(({ removed, added }) =>
      [...removed, ...added].some(
        ({ annotation }) => !annotation?.target || !readdressed.has(annotation.target.address),
      ),
    );
  const offered = comparison.differences.flatMap((difference, index) => (isOffered(difference) ? index : []));
  return offered.slice(0, MAX_BLOCKS).map((index) => {
    const { before = '', after = '' } = comparison.changes[index] ?? {};
    const numbers = ignoreOffer(comparison, index, 'numbers');
    const ignore = numbers.length > 0 ? numbers : ignoreOffer(comparison, index, 'block');
    return { before: shorten(before, 160), after: shorten(after, 160), ignore };
  });
}
