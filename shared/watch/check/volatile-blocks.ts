import { compareSnapshots } from '../../diff/compare.ts';
import { ignoreOffer } from '../../diff/ignore-offer.ts';
import type { Rules } from '../../diff/rules.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import { shorten } from '../../text/format.ts';
import type { VolatileBlock } from '../history.ts';

const MAX_BLOCKS = 20;

/** Finds clocks, counters and adverts by comparing two fetches made a moment apart. */
export async function findVolatileBlocks(first: Snapshot, second: Snapshot, rules: Rules): Promise<VolatileBlock[]> {
  const comparison = await compareSnapshots(first, second, rules);
  return comparison.changes.slice(0, MAX_BLOCKS).map(({ before = '', after = '' }, index) => {
    const numbers = ignoreOffer(comparison, index, 'numbers');
    const ignore = numbers.length > 0 ? numbers : ignoreOffer(comparison, index, 'block');
    return { before: shorten(before, 160), after: shorten(after, 160), ignore };
  });
}
