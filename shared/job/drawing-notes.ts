import type { DrawingReport } from '../crawl/drawing/crawl-drawing.ts';
import { count } from '../text/format.ts';
import { type JobSource, withAdvice } from './advice.ts';
import type { Problem } from './progress.ts';

/** What the user should know about a crawl's drawing. `codes` are those of the pages that failed. */
export function drawingNotes(
  report: DrawingReport | undefined,
  codes: readonly unknown[],
  source?: JobSource,
): string[] {
  const { drawn = 0, undrawn } = report ?? {};
  const lacksPermission = undrawn?.code === 'needs-drawing' || codes.includes('needs-drawing');
  const notes = [
    drawn > 0 && `Drew ${count(drawn, 'page')} in a browser, to see what the site's scripts add.`,
    undrawn &&
      !lacksPermission &&
      `Could not draw ${count(undrawn.pages, 'page')}, so what scripts add may be missing. ${undrawn.message}`,
    lacksPermission && withAdvice('With a login, pages are drawn only if you ask.', 'needs-drawing', source),
  ];
  return notes.flatMap((note) => note || []);
}

export function refusedRequests(report: DrawingReport | undefined): Problem[] {
  return (report?.refused ?? []).map(({ url, from, reason }) => ({
    item: url,
    reason: `a script asked for it, but ${reason}`,
    from,
    code: 'refused',
  }));
}
