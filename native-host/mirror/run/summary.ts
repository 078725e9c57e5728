import type { Crawl } from '../../../shared/crawl/crawl.ts';
import { type CrawlEvent, SKIP_REASONS, type Visit } from '../../../shared/crawl/visit.ts';
import { withAdvice } from '../../../shared/job/advice.ts';
import { drawingNotes, refusedRequests } from '../../../shared/job/drawing-notes.ts';
import type { MirrorSummary } from '../../../shared/job/mirror-job.ts';
import type { JobContext, Problem } from '../../../shared/job/progress.ts';
import { countGuessed } from '../../../shared/job/summary.ts';
import { isObstacleCode } from '../../../shared/obstacles/obstacle-codes.ts';
import { count } from '../../../shared/text/format.ts';
import type { LinkTranslator } from '../translate/link-translator.ts';

export type VisitFailure = Pick<Extract<CrawlEvent, { kind: 'failed' }>, 'code' | 'message' | 'status'>;

export interface CrawlResult {
  readonly crawl: Crawl;
  readonly starts: readonly Visit[];
  readonly translator: LinkTranslator;
  readonly failures: ReadonlyMap<Visit, VisitFailure>;
  readonly sitemapFailures: readonly Problem[];
  /** Whether only a page's scripts asked for it, on this run or an earlier one. */
  isPart(visit: Visit): boolean;
  readonly downloaded: number;
  readonly unchanged: number;
}

export function isGone({ status }: Pick<VisitFailure, 'status'>): boolean {
  return status === 404 || status === 410;
}

/** Whether a login or a cookie may be what is missing. */
export function isRefusal({ status, code }: VisitFailure): boolean {
  return status === 401 || status === 403 || code === 'diverted';
}

/** What failed or was left out. Links out of the scope are only counted and logged, since a site has thousands. */
export function problemsOf(
  { crawl, failures, sitemapFailures, isPart }: CrawlResult,
  hasCookies: boolean,
  { source, emit }: JobContext,
): Pick<MirrorSummary, 'failed' | 'skipped' | 'outside' | 'drawn' | 'notes'> {
  const failed: Problem[] = [];
  const skipped: Problem[] = [];
  let outside = 0;
  let followed = 0;
  let hasModules = false;
  for (const visit of crawl.visits()) {
    const failure = failures.get(visit);
    hasModules ||= visit.kind === 'module' && !visit.skipped;
    const problem = { item: visit.url, from: visit.from?.url };
    if (visit.skipped === 'scope' || visit.skipped === 'level') {
      outside++;
      const referrer = visit.from ? ` (linked from ${visit.from.url})` : '';
      emit({ kind: 'log', level: 'info', text: `Skipped ${visit.url}: ${SKIP_REASONS[visit.skipped]}${referrer}` });
    } else if (visit.skipped) skipped.push({ ...problem, reason: SKIP_REASONS[visit.skipped], code: visit.skipped });
    else if (failure) {
      const { code, message: reason, status } = failure;
      // A saved page that is gone is no failure if nothing links to it any more.
      const isNoFault =
        code === 'over-size' || code === 'private-address' || (isGone(failure) && (!visit.from || isPart(visit)));
      (isNoFault && !visit.named ? skipped : failed).push({ ...problem, reason, code, status });
    } else if (!visit.named && !visit.needed) followed++;
  }

  const skippedFor = (code: string): number => skipped.filter((problem) => problem.code === code).length;
  const links = (code: string): string => count(skippedFor(code), 'link');
  const guessed = countGuessed(skipped);
  const report = crawl.drawing?.report;
  const drawn = report?.drawn ?? 0;
  const notes = [
    ...drawingNotes(
      report,
      failed.map(({ code }) => code),
      source,
    ),
    skippedFor('robots') > 0 &&
      followed === 0 &&
      withAdvice("The site's robots.txt leaves only the start page.", 'robots', source),
    skippedFor('endless') > 0 &&
      withAdvice(`An endless series of addresses was cut off at ${links('endless')}.`, 'endless', source),
    !hasCookies &&
      failed.some(({ status, from }) => status === 401 && !from) &&
      withAdvice('The site wants a valid login.', 'password', source),
    failed.some(({ code }) => isObstacleCode(code)) &&
      withAdvice('What looks like a failure was not saved.', 'not-the-page', source),
    guessed > 0 && withAdvice(`Left out ${count(guessed, 'link')} that could act in your name.`, 'action', source),
    skippedFor('limit') > 0 && `The limit of pages left out ${links('limit')}.`,
    drawn > 0 && withAdvice('From disk, pages may lack their scripts.', 'scripts-removed', source),
    hasModules &&
      drawn === 0 &&
      'This site is built with modules. If part of it does not work from disk, use sitewake serve.',
  ];
  return {
    failed: [...failed, ...sitemapFailures],
    skipped: [...skipped, ...refusedRequests(report)],
    outside,
    drawn,
    notes: notes.filter((note) => note !== false),
  };
}
