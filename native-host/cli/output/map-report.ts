import { groupBy } from '../../../shared/group-by.ts';
import { brokenLinks, countPages, FULL_MAP, type SiteMap } from '../../../shared/map/site-map.ts';
import { localTime } from '../../../shared/text/duration.ts';
import { count } from '../../../shared/text/format.ts';
import type { MapOutcome } from '../../map/run-map.ts';
import { printLine, warn } from './print.ts';

const MOST_LISTED = 5;

/** The pages that were asked for. Those of other sites appear only among the links. */
export function mapAsJson(map: SiteMap): object {
  const answered = map.pages.filter(({ state }) => state === 'read' || state === 'broken');
  return {
    pages: answered.map((page) => {
      const { url, status, title, shout, problem, checked } = page;
      return { url, status, title, shout, problem, checked, links: map.linksOf(page) };
    }),
    redirects: map.pages.flatMap((page) =>
      page.state === 'moved' ? { from: page.url, to: map.linksOf(page)[0] } : [],
    ),
    skipped: skippedIn(map),
  };
}

/** The addresses within reach of the crawl that it could not or would not read. */
function skippedIn({ pages }: SiteMap): { url: string; problem: string }[] {
  return pages.flatMap(({ url, state, problem }) => (state === 'unread' && problem ? { url, problem } : []));
}

function listed(lines: readonly string[]): string {
  const rest = lines.length - MOST_LISTED;
  const shown = rest > 0 ? [...lines.slice(0, MOST_LISTED), `and ${count(rest, 'more', 'more')}`] : lines;
  return shown.map((line) => `\n  ${line}`).join('');
}

/** Under `json` it goes to stderr. True when all is well. */
export function printMapReport({ map, ignored, ending }: MapOutcome, { json }: { json?: boolean }): boolean {
  const print = json ? warn : printLine;
  const { read, broken, unread, links } = countPages(map.pages);
  if (ending === 'failed') {
    const failed = map.pages.find(({ problem }) => problem);
    warn(`sitewake map: ${failed ? `Cannot map ${failed.url}. ${failed.problem}` : 'Stopped before a page was read.'}`);
    return false;
  }
  const shouts = new Set(map.pages.flatMap(({ shout }) => shout ?? []));
  for (const shout of shouts) print(`Shout: ${shout}`);
  for (const alike of groupBy(skippedIn(map), ({ problem }) => problem)) {
    print(alike[0].problem + listed(alike.map(({ url }) => url)));
  }
  for (const { page, referrers } of brokenLinks(map.pages)) {
    const sources = referrers.map(({ page, via }) => `linked from ${page.url}${via ? ` as ${via}` : ''}`);
    print(`Broken: ${page.url}\n  ${page.problem}${listed(sources)}`);
  }
  const parts = [
    count(read, 'page'),
    count(links, 'link'),
    broken > 0 ? count(broken, 'broken link') : 'none broken',
    unread > 0 && count(unread, 'address not checked', 'addresses not checked'),
    ignored > 0 && count(ignored, 'skipped by IGNORE.TXT', 'skipped by IGNORE.TXT'),
  ];
  print(`${parts.filter(Boolean).join(', ')}.`);
  const carried = map.pages.flatMap(({ checked }) => checked ?? []).sort();
  if (carried[0]) {
    const since = localTime(Date.parse(carried[0]));
    print(
      `Not asked again: ${count(carried.length, 'page')} that an interrupted run read at ${since} or later. --afresh asks for all.`,
    );
  }
  if (ending === 'full') warn(FULL_MAP);
  if (ending === 'interrupted') warn('Stopped, so the map is not complete. The same command carries on from here.');
  return broken === 0 && ending === 'complete';
}
