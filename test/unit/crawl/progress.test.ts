import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mapFrom } from '../../../shared/map/crawl-map.ts';
import { progressOf } from '../../../shared/map/progress.ts';
import { SiteMap } from '../../../shared/map/site-map.ts';

const SITE = 'http://site.test';
const START = `${SITE}/docs/0`;

/** Crawls a made-up site into `map`, and gives the site's own paths that were asked for. */
async function crawlInto(map: SiteMap, site: Record<string, string>, { stopAfter = Infinity, ...options } = {}) {
  const asked: string[] = [];
  const stop = new AbortController();
  async function fetcher({ url }) {
    const path = url.replace(SITE, '');
    if (path in site) asked.push(path);
    const header = (name) => ({ 'content-type': 'text/html' })[name];
    return { url, status: path in site ? 200 : 404, header, body: [Buffer.from(site[path] ?? '')], discard() {} };
  }
  function onResult(result) {
    if (stop.signal.aborted) return;
    map.record(result);
    if (result.state === 'read' && --stopAfter === 0) stop.abort();
  }
  const fixed = { fetcher, signal: stop.signal, scope: 'section' as const, ignore: [], onIgnored() {}, onResult };
  await mapFrom(START, { ...fixed, ...options });
  return asked;
}

const pathOf = (number: number) => (number % 7 === 6 ? `/blog/${number}` : `/docs/${number}`);
const sites = fc
  .array(fc.array(fc.nat(21), { minLength: 1, maxLength: 4 }), { minLength: 20, maxLength: 20 })
  .map((all) =>
    Object.fromEntries(
      all.map((links, number) => [
        pathOf(number),
        `<title>Page ${number}</title>${links.map((link) => `<a href=${pathOf(link)}>Page ${link}</a>`).join('')}`,
      ]),
    ),
  );
const states = ({ pages }: SiteMap) => Object.fromEntries(pages.map(({ url, state }) => [url, state]));

test('a crawl that is stopped anywhere and continued gives the same map, and reads no page twice', async () => {
  const levels = fc.constantFrom(undefined, 2, 3, 4);
  await fc.assert(
    fc.asyncProperty(sites, levels, fc.integer({ min: 1, max: 8 }), async (site, level, stopAfter) => {
      const [whole, continued] = [new SiteMap(), new SiteMap()];
      await crawlInto(whole, site, { level });
      await crawlInto(continued, site, { level, stopAfter });
      const before = states(continued);
      const asked = await crawlInto(continued, site, { level, progress: progressOf(continued.pages, []) });
      expect(states(continued)).toEqual(states(whole));
      expect(asked.filter((path) => before[SITE + path] === 'read')).toEqual([]);
    }),
    { numRuns: 40 },
  );
});

test('with a login, a continued crawl leaves alone a link that could act, on a page that another crawl has read', async () => {
  const site = { '/docs/0': '<a href=1>Basket</a>', '/docs/1': '<a href=2>Log out</a>', '/docs/2': '' };
  const map = new SiteMap();
  await crawlInto(map, site, { asUser: true, level: 2 });
  const progress = progressOf(map.pages, [`${SITE}/docs/1`]);
  expect(await crawlInto(map, site, { asUser: true, progress })).toEqual(['/docs/1']);
});
