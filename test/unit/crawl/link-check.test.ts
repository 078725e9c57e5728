import fc from 'fast-check';
import { JSDOM } from 'jsdom';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { readLinks } from '../../../shared/links/find-links.ts';
import { readPage } from '../../../shared/map/check/read-page.ts';
import { mapFrom } from '../../../shared/map/crawl-map.ts';
import { readIod, writeIod } from '../../../shared/map/map-file.ts';
import { failedAddresses } from '../../../shared/map/report/faults.ts';
import { isUnfinished, linkReportOf } from '../../../shared/map/report/link-report.ts';
import { writeReport } from '../../../shared/map/report/write-report.ts';
import { SiteMap } from '../../../shared/map/site-map.ts';
import { csvCell } from '../../../shared/text/csv.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { linksTo } from '../../support/mirror.ts';

const SITE = 'https://site.test';
const OTHER = 'https://other.test';
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const redirect = (location: string, status = 301) => ({ status, headers: { location } });
const fail = (code) => ({ code });

/** Checks a made-up web. An answer is HTML, `{html, status, headers}`, `{code}` for no reply, or nothing for a 404. */
async function check(web, options = {}) {
  const asked: string[] = [];
  async function fetcher({ url, mayFollow }) {
    const path = url.replace(SITE, '');
    asked.push(path);
    await new Promise((done) => setTimeout(done, 20));
    const answer = (typeof web === 'function' ? web(path, asked.length) : web[path]) ?? { status: 404 };
    const { html = '', status = 200, headers = {}, code } = typeof answer === 'string' ? { html: answer } : answer;
    if (code) throw new Trouble(code, `No reply: ${code}.`);
    const next = headers.location && new URL(headers.location, url).href;
    if (next && asked.length < 100 && mayFollow?.(next, status) !== false) return fetcher({ url: next, mayFollow });
    const header = (name) => ({ 'content-type': 'text/html; charset=utf-8', ...headers })[name];
    return { url, status, header, body: [Buffer.from(html)], discard() {} };
  }
  const map = new SiteMap(options.again?.pages);
  const onResult = (result) => map.record(result);
  let isDone = false;
  const settings = { fetcher, scope: 'site', ignore: [], outside: true, needs: true, onResult, onIgnored() {} };
  const run = mapFrom(`${SITE}/`, { ...settings, ...options }).finally(() => {
    isDone = true;
  });
  while (!isDone) await vi.advanceTimersByTimeAsync(500);
  await run;
  const { pages } = map;
  const report = linkReportOf(pages);
  const faults = report.faults.map(({ kind, url }) => `${kind} ${url.replace(SITE, '')}`);
  return { asked, pages, report, faults, unfinished: isUnfinished(pages) };
}

test.each([
  [{ status: 404 }, 'broken', 'broken'],
  [{ status: 410 }, 'broken', 'broken'],
  [{ status: 500 }, 'broken', 'broken'],
  [{ status: 400 }, 'broken', 'blocked'],
  [{ status: 403 }, 'broken', 'blocked'],
  [{ status: 401 }, 'blocked', 'blocked'],
  [{ status: 999 }, 'blocked', 'blocked'],
  [{ status: 429, headers: { 'retry-after': '3600' } }, 'blocked', 'blocked'],
  [{ status: 403, headers: { 'cf-mitigated': 'challenge' } }, 'blocked', 'blocked'],
  [{ status: 202, headers: { 'x-amzn-waf-action': 'challenge' } }, 'blocked', 'blocked'],
  [{ status: 503 }, 'unchecked', 'unchecked'],
  [fail('timeout'), 'unchecked', 'unchecked'],
  [fail('reset'), 'unchecked', 'unchecked'],
  [fail('unknown-host'), 'unchecked', 'broken'],
  [fail('bad-certificate'), 'unchecked', 'broken'],
  [fail('redirect-loop'), 'broken', 'broken'],
])('%j is %s on the site itself, and %s on another', async (answer, own, outside) => {
  const { faults } = await check({ '/': linksTo('/a', `${OTHER}/b`), '/a': answer, [`${OTHER}/b`]: answer });
  expect(faults.sort()).toEqual([`${own} /a`, `${outside} ${OTHER}/b`].sort());
});

const numbers = Array.from({ length: 120 }, (_, n) => n);
const isDead = (path: string) => Number(path.slice(1)) % 20 === 3;
const harbour = (path: string) => {
  if (path === '/') return linksTo(...numbers.slice(0, 60).map((n) => `/${n}`), `${OTHER}/`);
  if (path === `${OTHER}/`) return 'Open sea';
  return /^\/\d+$/.test(path) && !isDead(path)
    ? `Berth ${path} ${linksTo(`/${(Number(path.slice(1)) % 60) + 60}`)}`
    : undefined;
};

test('whenever and however the site goes away, only dead links are broken, and checking again finds the rest', async () => {
  const whole = (await check(harbour)).faults;
  expect(whole).toEqual(['broken /23', 'broken /3', 'broken /43']);
  const outages = fc.constantFrom(
    ...['unreachable', 'reset', 'timeout', 'unknown-host'].map(fail),
    { status: 500 },
    { status: 502 },
    { status: 403 },
  );
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 4, max: 100 }),
      fc.constantFrom(30, 90, Infinity),
      outages,
      async (from, length, outage) => {
        const cut = await check((path, count) => (count >= from && count < from + length ? outage : harbour(path)));
        expect(whole).toEqual(expect.arrayContaining(cut.faults.filter((fault) => fault.startsWith('broken'))));
        if (length === Infinity) expect(cut.unfinished).toBe(true);
        const urls = failedAddresses(cut.pages);
        const again = await check(harbour, { again: { pages: cut.pages, urls } });
        expect([again.faults, again.unfinished]).toEqual([whole, false]);
        const read = cut.pages.flatMap(({ url, state }) => (state === 'read' ? url.replace(SITE, '') : []));
        expect(again.asked.filter((path) => read.includes(path))).toEqual([]);
      },
    ),
    { numRuns: 40 },
  );
});

test('when no other site answers, the network is blamed and not the links', async () => {
  const hosts = ['a', 'b', 'c'].map((name) => `https://${name}.test/`);
  const web = (alive) => (path) =>
    path === '/'
      ? linksTo(...hosts, `${OTHER}/`)
      : path.startsWith('/')
        ? undefined
        : path.startsWith(alive)
          ? 'Here'
          : fail('unknown-host');
  expect((await check(web('none'))).faults.join()).not.toContain('broken');
  expect((await check(web(OTHER))).faults).toEqual(hosts.map((url) => `broken ${url}`));
});

const themed = (title: string, body: string) =>
  `<title>${title}</title><nav><a href=/>Home</a></nav><h1>${title}</h1>${body}`;
const home = themed('Harbour', linksTo('/fees', '/deep/gone', '/http-404', '/index.html'));
const real = {
  '/': home,
  '/index.html': home,
  '/fees': themed('Fees', ''),
  '/http-404': themed('Why a 404 says not found', '<p>An essay'),
};
const shell = '<title>App</title><div id=app></div><script src=/fees></script>';

test.each([
  ['a page that says so', () => themed('Page not found', '<p>Sorry'), 'broken'],
  ['words that no list knows', () => themed('Hups', '<p>Tuota sivua ei ole'), 'broken'],
  ['a page that repeats the address', (path, n) => themed(`No ${path}`, `<p>Nothing here<p>Request ${n}`), 'broken'],
  ['the start page', () => home, 'unchecked'],
  ['a redirect to the start', () => redirect('/', 302), 'unchecked'],
  ['a login form', () => themed('Sign in', '<input type=password>'), undefined],
  ['a shell that scripts fill', () => shell, undefined],
])('a site that answers missing addresses under 200 with %s', async (_, missing, verdict) => {
  const { faults } = await check(
    (path, n) => real[path] ?? (/robots|sitemap/.test(path) ? undefined : missing(path, n)),
  );
  expect(faults).toEqual(verdict ? [`${verdict} /deep/gone`] : []);
});

test('a page that shows the site’s 404 page under 200, and a redirect to an error page, are broken', async () => {
  const sorry = themed('Not found', '<p>Sorry');
  const shop = { '/': linksTo('/item?id=9'), '/item?id=9': sorry };
  expect((await check((path) => shop[path] ?? { status: 404, html: sorry })).faults).toEqual(['broken /item?id=9']);
  const { report } = await check(
    (path) => ({ '/': linksTo('/old'), '/error': sorry })[path] ?? redirect('/error', 302),
  );
  expect(report.faults).toMatchObject([{ kind: 'broken', sources: [{ via: `${SITE}/old` }] }]);
});

test('only anchors that nothing can reach are missing', async () => {
  const fragments = [
    'speed',
    'fuel',
    'top',
    'caf%C3%A9',
    'café',
    '/route',
    '!x',
    ':~:text=a',
    'speed:~:text=a',
    'a=1',
    '',
    'gone',
    'Speed',
    'meta',
  ];
  const { faults, report } = await check({
    '/': `${fragments.map((name) => `<a href="/rules#${name}">To ${name}</a>`).join('')}<a href=#here>Up</a><a href=#lost>Down</a><p id=here>
      <!-- <a href=#old> --><a href="/doc.pdf#page"></a><a href=/app#made></a><a href=/slash#lost></a><a href=/moved#lost></a>
      <a href=/tabs#two></a><a href=/tabs#getting-started></a><a href=/tabs#none></a>`,
    '/rules': `<meta name=meta><h2 id=speed></h2><A class=x NAME='fuel'></A><p id="caf&eacute;">`,
    '/doc.pdf': { headers: { 'content-type': 'application/pdf' } },
    '/app': '<div id=app></div><script>draw()</script>',
    '/slash': redirect('/slash/'),
    '/slash/': '<p>',
    '/moved': redirect('/rules#speed', 302),
    '/tabs':
      '<script>tabs()</script><h2>Getting started</h2><p data-tab="two"><a href=#menu data-toggle=x></a><a href=#x onclick="go();return false"></a>',
  });
  const missing = ['/#lost', '/rules#Speed', '/rules#gone', '/rules#meta', '/slash#lost', '/tabs#none'];
  expect(faults).toEqual(missing.map((url) => `anchor ${url}`));
  expect(report.faults.slice(0, 3).map(({ sources }) => sources[0].text)).toEqual(['Down', 'To Speed', 'To gone']);
});

test('a link that a script takes over is not broken, unless a plain one leads there too', async () => {
  const { faults, unfinished } = await check({
    '/': `<a href="/popup" onclick="show(); return false">1</a><a href=/vote data-method=post>2</a><a href="/{{ url }}">3</a>
      <a href="/cdn-cgi/l/email-protection#a1">4</a><b onclick="load('parts/x.html')"></b><a href="javascript:go()"></a>
      <a href=/both @click.prevent=go></a><a href=/counted onclick="track()">5</a><a href=/on>On</a><link rel="preconnect" href="${OTHER}">`,
    '/on': linksTo('/later'),
    '/later': linksTo('/both'),
  });
  expect(faults.filter((fault) => !fault.startsWith('unchecked'))).toEqual(['broken /both', 'broken /counted']);
  expect([faults.length, unfinished]).toEqual([7, false]);
});

test('it lists permanent redirects, insecure parts and orphans, and nothing that only looks like them', async () => {
  const listed = ['/', '/new', '/docs/index.html', '/alone', '/ads/1'].map(
    (path) => `<url><loc>${SITE}${path}</loc></url>`,
  );
  const picture = '<img alt="Chart" src="http://other.test/a.png">';
  const { faults, report } = await check(
    {
      '/': `${linksTo('/old', '/soon', '/docs', '/mixed', `${OTHER}/`, `${OTHER}/back`, 'http://other.test/a.png')}${picture}`,
      '/old': redirect('/new', 308),
      '/soon': redirect('/new', 302),
      '/mixed': redirect('/soon'),
      '/docs': redirect('/docs/'),
      '/docs/': { html: picture, headers: { 'content-security-policy': 'upgrade-insecure-requests' } },
      '/new': linksTo('/dead'),
      [`${OTHER}/`]: redirect('/en/'),
      [`${OTHER}/en/`]: 'Welcome',
      [`${OTHER}/back`]: redirect(`${SITE}/new`, 302),
      'http://other.test/a.png': 'PNG',
      '/sitemap.xml': `<urlset>${listed.join('')}</urlset>`,
    },
    { ignore: ['/ads/'] },
  );
  expect(faults).toEqual([
    'broken /dead',
    'insecure http://other.test/a.png',
    'redirect /mixed',
    'redirect /old',
    'orphan /alone',
  ]);
  expect(report.faults[1].sources).toEqual([{ page: `${SITE}/`, text: 'Chart' }]);
  expect(report.faults.slice(2, 4).map(({ to }) => to)).toEqual([`${SITE}/soon`, `${SITE}/new`]);
});

test('checking again keeps a loop broken, and asks no private address for a public site', async () => {
  const web = { '/': linksTo('/ping', 'http://127.0.0.1/'), '/ping': redirect('/pong'), '/pong': redirect('/ping') };
  const { pages, faults } = await check(web, { outside: false });
  const again = await check(web, { again: { pages, urls: [...failedAddresses(pages), 'http://127.0.0.1/'] } });
  expect(again.faults.map((fault) => fault.split(' ')[0])).toEqual(['broken', 'skipped']);
  expect([faults.length, again.asked.includes('http://127.0.0.1/')]).toEqual([1, false]);
});

test('any link text stays text in each export, and a saved map gives the same report', async () => {
  const texts = fc.array(fc.constantFrom('=1+1', '<img src=x>', '"', ',', '&', '\u202e', '\u009b', 'é', '</script>'), {
    minLength: 1,
  });
  await fc.assert(
    fc.asyncProperty(texts, async (pieces) => {
      const text = pieces.join('');
      const written = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
      const { pages, report } = await check({ '/': `<a href=/gone>${written}</a><a href=#lost>x</a>` });
      expect(linkReportOf(readIod(writeIod(pages), 'a.iod'))).toEqual(report);
      const json = writeReport(report, 'json');
      expect([JSON.parse(json).faults[0].sources[0].text, /[\u202e\u009b]/.test(json)]).toEqual([text, false]);
      const cells = JSDOM.fragment(writeReport(report, 'html')).querySelectorAll('td:last-child');
      expect([...cells].map(({ textContent }) => textContent)).toEqual([text, 'x']);
      expect(writeReport(report, 'csv')).toContain(`,${SITE}/,${csvCell(text)},,\r\n`);
    }),
    { numRuns: 15 },
  );
});

test.each(['<a name ', ' id="', '<h1 ', '<script ', '<a href=#x ', '<a href="/a#b">', '<p data-a="'])(
  'a megabyte of %s is read whole',
  (piece) => {
    const html = `<script></script><p id=first>${piece.repeat(1_000_000 / piece.length)}`;
    const page = readLinks({ url: `${SITE}/`, contentType: 'text/html', bytes: Buffer.from(html) });
    expect(readPage(page, { url: `${SITE}/`, needs: true, upgrades: false, knownAs: (url) => url }).anchors).toContain(
      'first',
    );
  },
);
