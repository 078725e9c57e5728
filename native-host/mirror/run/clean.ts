import type { SkipReason } from '../../../shared/crawl/visit.ts';
import { isWebUrl } from '../../../shared/net/address.ts';
import { count } from '../../../shared/text/format.ts';
import type { CopyFolder } from '../copy/copy-folder.ts';
import { type CrawlResult, isGone } from './summary.ts';

/** Losing over half of a copy and over this many files looks like an outage, so the user is asked first. */
const FEW_FILES = 10;

/** Moves the files that the site no longer has or links to into the trash. Gives how many, and why any stay. */
export async function clearStale(
  copy: CopyFolder,
  { crawl, failures }: CrawlResult,
  confirm: (question: string) => Promise<boolean>,
): Promise<{ deleted: number; note?: string }> {
  const visits = [...crawl.visits()];
  if ([...failures].some(([visit, failure]) => visit.named || !(isGone(failure) || failure.code === 'over-size'))) {
    return { deleted: 0, note: 'Nothing was cleared, since part of the site could not be read.' };
  }
  const saved = [...copy.records.entries.values()].filter(({ url, file }) => file && isWebUrl(url));
  const redirectTargets = new Set(visits.map(({ url, skipped }) => !skipped && copy.records.entries.get(url)?.to));
  const wasCutShort = visits.some(({ url, skipped }) => hidesPages(skipped, copy.records.resolve(url) !== undefined));
  const unreached = new Set(saved.filter(({ url }) => !crawl.find(url) && !redirectTargets.has(url)));
  const stale = saved.filter((entry) => {
    const visit = crawl.find(entry.url);
    // A page that a limit kept the crawl from may still exist.
    if (visit?.skipped) return visit.skipped === 'ignored' || (!wasCutShort && isUsersChoice(visit.skipped));
    return visit ? failures.has(visit) || visit.redirectsTo : !wasCutShort && unreached.has(entry);
  });
  if (visits.some(({ url, skipped }) => skipped === 'robots' && copy.records.entries.get(url)?.file)) {
    return { deleted: 0, note: 'Nothing was cleared, since robots.txt now closes pages that were saved.' };
  }
  const startLeadsNowhere = visits.every(({ named, needed, skipped }) => named || needed || skipped);
  const share = `${count(stale.length, 'file')} of the ${count(saved.length, 'file')} in the copy`;
  if (
    stale.length > Math.max(startLeadsNowhere ? 2 : FEW_FILES, saved.length / 2) &&
    !(await confirm(`The site no longer has ${share}. Move them to the trash?`))
  ) {
    return { deleted: 0, note: `Nothing was cleared, since that would have removed ${share}.` };
  }
  for (const entry of stale) await copy.remove(entry);
  const note = `The crawl was cut short, so it did not clear ${count(unreached.size, 'file')} that it never reached.`;
  return { deleted: stale.length, note: wasCutShort && unreached.size > 0 ? note : undefined };
}

function isUsersChoice(reason: SkipReason): boolean {
  return reason === 'scope' || reason === 'level' || reason === 'ignored';
}

/** Whether live pages of the copy may lie behind an address that was skipped. */
function hidesPages(reason: SkipReason | undefined, isSaved: boolean): boolean {
  return reason === 'limit' || reason === 'endless' || (isSaved && reason !== undefined && !isUsersChoice(reason));
}
