import { brokenLinks, FULL_MAP, type SiteMap, tally } from '../../shared/map/site-map.ts';
import { count } from '../../shared/text/format.ts';
import { say, warn } from '../cli/print.ts';
import type { MapOutcome } from './run-map.ts';

const HOLDERS_SHOWN = 5;

/** The pages that were asked for. Those of other sites appear only among the links. */
export function mapAsJson(map: SiteMap): object {
  const answered = map.pages.filter(({ state }) => state === 'read' || state === 'broken');
  return {
    pages: answered.map((page) => {
      const { url, status, title, shout, problem } = page;
      return { url, status, title, shout, problem, links: map.linksOf(page) };
    }),
    redirects: map.pages.flatMap((page) =>
      page.state === 'moved' ? { from: page.url, to: map.linksOf(page)[0] } : [],
    ),
    skipped: map.pages.flatMap(({ url, state, problem }) => (state === 'unread' && problem ? { url, problem } : [])),
  };
}

/** Under `json` it goes to stderr. True when all is well. */
export function printReport({ map, ignored, stopped }: MapOutcome, { json }: { json?: boolean }): boolean {
  const print = json ? warn : say;
  const { read, broken, unread, links } = tally(map.pages);
  if (read === 0) {
    const failed = map.pages.find(({ problem }) => problem);
    warn(`sitewake map: ${failed ? `Cannot map ${failed.url}. ${failed.problem}` : 'Stopped before a page was read.'}`);
    return false;
  }
  const shouts = new Set(map.pages.flatMap(({ shout }) => shout ?? []));
  for (const shout of shouts) print(`Shout: ${shout}`);
  for (const { page, holders } of brokenLinks(map.pages)) {
    print(`Broken: ${page.url}\n  ${page.problem}`);
    for (const { url } of holders.slice(0, HOLDERS_SHOWN)) print(`  linked from ${url}`);
    if (holders.length > HOLDERS_SHOWN) print(`  and from ${count(holders.length - HOLDERS_SHOWN, 'more page')}`);
  }
  const parts = [
    count(read, 'page'),
    count(links, 'link'),
    broken > 0 ? count(broken, 'broken link') : 'none broken',
    unread > 0 && count(unread, 'address not checked', 'addresses not checked'),
    ignored > 0 && count(ignored, 'skipped by IGNORE.TXT', 'skipped by IGNORE.TXT'),
  ];
  print(`${parts.filter(Boolean).join(', ')}.`);
  if (stopped) warn(map.isFull ? FULL_MAP : 'Stopped, so the map is not complete.');
  return broken === 0 && !stopped;
}
