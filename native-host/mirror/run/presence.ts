import type { Presence } from '../changes/change-tracker.ts';
import type { CopyRecords } from '../copy/records.ts';
import { type CrawlResult, isGone } from './summary.ts';

/** Tells for an address whether the site still has it, as far as a complete crawl shows. */
export function presenceIn({ crawl, failures }: CrawlResult, records: CopyRecords): (url: string) => Presence {
  const hidesPages = [...crawl.visits()].some((visit) => {
    const failure = failures.get(visit);
    const isUnread = failure && !visit.needed && !isGone(failure) && !records.resolve(visit.url);
    return isUnread || visit.skipped === 'limit' || visit.skipped === 'endless' || visit.skipped === 'robots';
  });
  return (url) => {
    const visit = crawl.find(url);
    if (!visit) return hidesPages ? 'unknown' : 'unreached';
    const failure = failures.get(visit);
    if (failure) return isGone(failure) ? 'gone' : 'unknown';
    if (visit.skipped) return 'unknown';
    return visit.redirectsTo ? 'gone' : 'present';
  };
}
