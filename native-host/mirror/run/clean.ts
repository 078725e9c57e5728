import type { Crawl } from '../../../shared/crawl/crawl.ts';
import type { SkipReason, Visit } from '../../../shared/crawl/visit.ts';
import { isWebUrl } from '../../../shared/net/address.ts';
import { count } from '../../../shared/text/format.ts';
import type { Parts } from './copy-writer.ts';
import { isGone, type VisitFailure } from './problems.ts';

/** Losing more than half of a copy, and more than this many files, looks more like an outage than an update. So does a start page that leads nowhere. */
const FEW_FILES = 10;

/** Moves the files that the site no longer has or links to into the trash. Gives how many, and why any stay. */
export async function clearStale(
  { copy, run }: Parts,
  crawl: Crawl,
  failures: ReadonlyMap<Visit, VisitFailure>,
): Promise<{ deleted: number; note?: string }> {
  if ([...failures].some(([visit, failure]) => visit.named || !(isGone(failure) || failure.code === 'over-size'))) {
    return { deleted: 0, note: 'Nothing was cleared, since part of the site could not be read.' };
  }
  const saved = [...copy.records.entries.values()].filter(({ url, file }) => file && isWebUrl(url));
  const twins = new Set([...crawl.visits()].map(({ url, skipped }) => !skipped && copy.records.entries.get(url)?.to));
  const isCut = [...crawl.visits()].some(({ url, skipped }) =>
    hidesPages(skipped, copy.records.resolve(url) !== undefined),
  );
  const unreached = new Set(saved.filter(({ url }) => !crawl.find(url) && !twins.has(url)));
  const stale = saved.filter((entry) => {
    const visit = crawl.find(entry.url);
    // What a limit kept the crawl from may well be there still.
    if (visit?.skipped) return visit.skipped === 'ignored' || (!isCut && isUsersChoice(visit.skipped));
    return visit ? failures.has(visit) || visit.redirectsTo : !isCut && unreached.has(entry);
  });
  if ([...crawl.visits()].some(({ url, skipped }) => skipped === 'robots' && copy.records.entries.get(url)?.file)) {
    return { deleted: 0, note: 'Nothing was cleared, since robots.txt now closes pages that were saved.' };
  }
  const isBare = [...crawl.visits()].every(({ named, needed, skipped }) => named || needed || skipped);
  const share = `${count(stale.length, 'file')} of the ${count(saved.length, 'file')} in the copy`;
  if (
    stale.length > Math.max(isBare ? 2 : FEW_FILES, saved.length / 2) &&
    !(await run.confirm(`The site no longer has ${share}. Move them to the trash?`))
  ) {
    return { deleted: 0, note: `Nothing was cleared, since that would have removed ${share}.` };
  }
  for (const entry of stale) await copy.remove(entry);
  const note = `The crawl was cut short, so it did not clear ${count(unreached.size, 'file')} that it never reached.`;
  return { deleted: stale.length, note: isCut && unreached.size > 0 ? note : undefined };
}

function isUsersChoice(reason: SkipReason): boolean {
  return reason === 'scope' || reason === 'level' || reason === 'ignored';
}

/** Whether live pages of the copy may lie behind an address that was skipped. */
function hidesPages(reason: SkipReason | undefined, isSaved: boolean): boolean {
  return reason === 'limit' || reason === 'endless' || (isSaved && reason !== undefined && !isUsersChoice(reason));
}
