import { hash } from 'node:crypto';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Crawl } from '../../../shared/crawl/crawl.ts';
import { canonicalUrl } from '../../../shared/crawl/filters/canonical-url.ts';
import { linksTo } from '../../support/mirror.ts';

const SITE = 'http://site.test';
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Crawls a made-up web on a made-up clock. `answer` gives HTML, or `{html, status, headers, ms}`, or nothing for a 404. */
async function crawlOf(answer, options = {}, start = `${SITE}/`) {
  const asked: { path: string; at: number; active: number }[] = [];
  const events = [];
  let active = 0;
  async function fetcher({ url }) {
    const path = url.replace(SITE, '');
    asked.push({ path, at: performance.now(), active: ++active });
    const given = (path === '/robots.txt' ? options.robots : answer(path, active)) ?? { status: 404 };
    const { html = '', status = 200, headers = {}, ms = 40 } = typeof given === 'string' ? { html: given } : given;
    await new Promise((done) => setTimeout(done, ms));
    active--;
    const header = (name) => ({ 'content-type': 'text/html', ...headers })[name];
    return { url, status, header, body: [Buffer.from(html)], discard() {} };
  }
  const crawl = new Crawl({ fetcher, scope: 'section', onEvent: (event) => events.push(event), ...options });
  async function add(url: string) {
    crawl.add(url);
    await Promise.all([crawl.idle(), vi.runAllTimersAsync()]);
  }
  await add(start);
  const paths = (kind: string, reason?: string) =>
    events
      .filter((event) => event.kind === kind && event.reason === reason)
      .map(({ visit }) => visit.url.replace(SITE, ''));
  return { asked, add, paths, most: Math.max(...asked.map((request) => request.active)) };
}
const hub = linksTo(...Array.from({ length: 200 }, (_, n) => `/${n}`));
const star = (leaf) => (path, active) => (path === '/' ? hub : leaf(active));

test('it starts at 6 requests and grows to 16 only while replies stay quick', async () => {
  const quick = await crawlOf(star(() => 'Page'));
  expect(quick.asked.filter(({ at }) => at === quick.asked[2].at)).toHaveLength(6);
  expect(quick.most).toBe(16);
  expect((await crawlOf(star(() => ({ ms: 600 })))).most).toBe(6);
  expect((await crawlOf(star((active) => ({ ms: 40 * active })))).most).toBeLessThanOrEqual(7);
  expect(
    (
      await crawlOf(
        star(() => 'Page'),
        { connections: 1 },
      )
    ).most,
  ).toBe(1);
});

test('Retry-After and Crawl-delay hold back the whole host', async () => {
  let refusals = 1;
  const busy = await crawlOf(
    star(() => (refusals-- > 0 ? { status: 429, headers: { 'retry-after': '30' }, ms: 1 } : 'Page')),
  );
  expect(busy.asked[8].at - busy.asked[2].at).toBeGreaterThanOrEqual(30_000);
  expect(busy.paths('page')).toHaveLength(201);
  const { asked } = await crawlOf(
    star(() => 'Page'),
    { robots: 'User-agent: *\nCrawl-delay: 2' },
  );
  expect(asked[4].at - asked[3].at).toBe(2000);
});

test('pages that an interrupted run has left fresh do not sit out the Crawl-delay', async () => {
  const store = { isFresh: ({ url }) => /\d$/.test(url) && !url.endsWith('/199'), saveDocument() {} };
  const { asked, paths } = await crawlOf(
    star(() => 'Page'),
    { store, robots: 'User-agent: *\nCrawl-delay: 10' },
  );
  expect(paths('unchanged')).toHaveLength(199);
  expect(asked.at(-1).path).toBe('/199');
  expect(asked.at(-1).at - asked[0].at).toBeLessThan(20_000);
});

test('a robots.txt that keeps failing closes the pages, and says so', async () => {
  const { asked, paths } = await crawlOf(() => `${linksTo('a')}<img src=p>`, { robots: { status: 503 }, needs: false });
  expect(asked.map(({ path }) => path).sort()).toEqual(['/', '/robots.txt', '/robots.txt', '/robots.txt']);
  expect(paths('failed')).toEqual(['/a']);
});

test('a robots.txt past the limit of size still binds', async () => {
  const robots = `User-agent: *\nDisallow: /a\n#${'x'.repeat(3e6)}`;
  expect((await crawlOf(() => linksTo('a'), { robots })).paths('skipped', 'robots')).toEqual(['/a']);
});

test('a host that is down is not asked for every page', async () => {
  const { asked, paths } = await crawlOf(star(() => ({ status: 503 })));
  expect(paths('failed')).toHaveLength(200);
  expect(asked.length).toBeLessThan(200);
});

test('a level takes exactly the pages within that many links, whichever replies come first', async () => {
  const page = fc.record({ links: fc.array(fc.nat(11), { maxLength: 3 }), ms: fc.nat(300) });
  await fc.assert(
    fc.asyncProperty(
      fc.array(page, { minLength: 12, maxLength: 12 }),
      fc.integer({ min: 1, max: 5 }),
      async (pages, level) => {
        let expected = [0];
        for (let depth = 1; depth < level; depth++) expected = expected.flatMap((n) => [n, ...pages[n].links]);
        const answer = (path) => ({
          ms: pages[path.slice(1)].ms,
          html: linksTo(...pages[path.slice(1)].links.map(String)),
        });
        const { paths } = await crawlOf(answer, { level }, `${SITE}/0`);
        expect(paths('page').sort()).toEqual([...new Set(expected)].map((n) => `/${n}`).sort());
      },
    ),
  );
});

const md5 = (text) => hash('md5', String(text));
const numberIn = (path: string) => Number(/-?\d+/.exec(path)?.[0] ?? 2020);
test.each([
  ['a calendar', (path) => linksTo(`/?year=${numberIn(path) + 1}`, `/?year=${numberIn(path) - 1}`), 60],
  ['a counter', (path) => linksTo(`/?page=${numberIn(path) + 1}`), 210],
  ['a counter with a clock', (path) => `${performance.now()} ms ${linksTo(`/?page=${numberIn(path) + 1}`)}`, 210],
  [
    'a calendar whose months differ in name and length',
    (path) => {
      const month = new Date(path.split('=')[1] ?? '2020-01');
      const step = (by) => new Date(+month + by * 86_400_000).toISOString().slice(0, 7);
      const days = Array.from({ length: 28 + (month.getUTCMonth() % 4) }, (_, day) => `<td>${day + 1}</td>`);
      return `<h1>${month.toUTCString().slice(8, 16)}</h1>${days.join('')}${linksTo(`/?m=${step(40)}`, `/?m=${step(-9)}`)}`;
    },
    450,
  ],
  ['a folder inside itself', () => linksTo('a/', 'b/', 'c/'), 20],
  ['a folder that names itself', (path) => path + linksTo('a/b/'), 10],
  [
    'filters that pile up',
    (path) => linksTo(...['a', 'b', 'c'].map((name) => `${path.includes('?') ? `${path}&` : '?'}${name}=1`)),
    200,
  ],
])('it cuts off %s', async (_name, answer, most) => {
  const { asked, paths } = await crawlOf(answer);
  expect(asked.length).toBeLessThan(most);
  expect(paths('skipped', 'endless')).not.toEqual([]);
});

test('a long list whose pages are of one size but other words is not taken for an endless one', async () => {
  const word = (page: number) => [...String(page).padStart(3, '0')].map((digit) => 'abcdefghij'[digit]).join('');
  const { paths } = await crawlOf((path) => {
    const page = Number(/\d+$/.exec(path)?.[0] ?? 0);
    return page < 300 ? `${word(page)}<a href="?page=${page + 1}">next</a>` : 'end';
  });
  expect(paths('skipped', 'endless')).toEqual([]);
});

test.each([
  ['tables of numbers', (n) => [1, 2, 3, 4, 5].map((k) => `<td>${n * 1000 + k}</td>`).join(''), {}],
  ['pictures, in a map', (n) => `<img src="/scan-${n}.jpg">`, { needs: false }],
  ['a counter, under a limit of pages', () => '', { maxPages: 1000 }],
])('a long series of %s is read to its end', async (_name, content, options) => {
  const answer = (path) =>
    content(numberIn(path)) + (numberIn(path) < 2400 ? linksTo(`/?page=${numberIn(path) + 1}`) : '');
  expect((await crawlOf(answer, options)).paths('page')).toHaveLength(381);
});

test('a gallery is not cut while its pictures are slow to come from another host', async () => {
  const saved = new Set();
  const store = { saveDocument() {}, saveFile: async ({ url }) => void saved.add(url) };
  const answer = (path) => {
    if (path.endsWith('.png')) return { headers: { 'content-type': 'image/png' }, ms: 20_000 };
    const n = numberIn(path);
    return `<img src="http://cdn.test/${n}.png">${n < 2400 ? linksTo(`/?page=${n + 1}`) : ''}`;
  };
  await crawlOf(answer, { store, digestOf: (url) => (saved.has(url) ? url : undefined) });
  expect(saved.size).toBe(381);
});

test('an archive with new words on each page is followed to before 1990', async () => {
  const answer = (path) => `<p>${md5(path)}</p>${numberIn(path) > 1850 ? linksTo(`/?year=${numberIn(path) - 1}`) : ''}`;
  expect((await crawlOf(answer)).paths('page')).toHaveLength(171);
});

test('a long thread is not taken for an endless one', async () => {
  const answer = (path) =>
    numberIn(path) < 3500 ? linksTo(`/?page=${numberIn(path) + 1}`) + 'x'.repeat((numberIn(path) * 397) % 3000) : 'End';
  expect((await crawlOf(answer)).paths('skipped', 'endless')).toEqual([]);
});

test.each([
  '<link rel=next href="/t/2">',
  '<a href="/t/9">»</a><a href="/t/2"><span>Next page</span> ›</a>',
  '<a class="pager-next" href="/t/2"><i></i></a>',
  '<a href="/t/3">3</a><a href="/t/2">2</a>',
])('the next page is found by %s', async (html) => {
  const { paths } = await crawlOf(
    (path) => (path === '/t/1' ? linksTo('/t/other') + html : 'End'),
    { scope: 'next' },
    `${SITE}/t/1`,
  );
  expect(paths('page')).toEqual(['/t/1', '/t/2']);
});

test('a public site does not lead to private addresses, by link or by redirect', async () => {
  const routes = {
    '/': '<img src="http://127.0.0.1/a"><img src="/b">',
    '/b': { status: 302, headers: { location: 'http://10.0.0.1/b' } },
  };
  const { asked, paths } = await crawlOf((path) => routes[path]);
  expect(paths('skipped', 'private')).toEqual(['http://127.0.0.1/a', 'http://10.0.0.1/b']);
  expect(asked.filter(({ path }) => path.startsWith('http'))).toEqual([]);
});

test('another site can be added when the crawl has run dry, and subdomains are a scope', async () => {
  const html = linksTo('http://other.test/x', 'http://sub.site.test/', 'http://notsite.test/', `${SITE}/`);
  const { paths, add } = await crawlOf(() => html, { scope: 'domain' });
  expect(paths('skipped', 'scope')).toEqual(['http://other.test/x', 'http://notsite.test/']);
  await add('http://other.test/x');
  expect(paths('page')).toEqual(['/', 'http://sub.site.test/', 'http://other.test/x']);
});

test.each([
  ['/a;jsessionid=1F?x=1&PHPSESSID=ab&utm_source=n', '/a?x=1'],
  ['/(S(ab12))/%7eann/%c3%a9?', '/~ann/%C3%A9'],
  ['/a?sid=0123456789abcdef0123', '/a?sid=0123456789abcdef0123'],
  ['/a?sid=42&s=search&session_id=7', '/a?sid=42&s=search&session_id=7'],
])('%s is the page %s', (found, page) => {
  expect(canonicalUrl(SITE + found)).toBe(SITE + page);
});

test.each([
  ['session_id', [10231, 10232, 10233, 10234, 10235]],
  ['sid', [1, 2, 3, 4, 5].map(md5)],
])('pages that differ by %s alone stay apart', async (name, ids) => {
  const talks = ids.map((id) => `/talk?${name}=${id}`);
  // The first talk is also what the bare address shows.
  const talk = (path) => `<h1>Talk ${path.split('=')[1] ?? ids[0]}</h1>`;
  const listed = await crawlOf((path) => (path === '/' ? linksTo(...talks) : talk(path)));
  expect(listed.paths('page').sort()).toEqual(['/', '/talk', ...talks.slice(1)].sort());
  const chained = await crawlOf((path) => path + linksTo(talks[talks.indexOf(path) + 1] ?? '/'));
  expect(chained.paths('page')).toEqual(['/', ...talks]);
});

test.each([
  ['one for the visit', () => 0, ''],
  ['a new one on each page', (served) => served, ''],
  ['one that robots.txt closes', (served) => served, 'User-agent: *\nDisallow: /*sid='],
])('a session id, %s, makes no second page and costs few requests', async (_name, sessionOf, robots) => {
  let served = 0;
  const topics = Array.from({ length: 50 }, (_, n) => `/topic-${n}`);
  const { paths, asked } = await crawlOf(
    (path) => {
      const sid = md5(sessionOf(++served));
      const links = ['/', ...topics].map((to) => `<a href="${to}?sid=${sid}">Topic</a>`);
      return `<h1>${path.split('?')[0]}</h1><p>${served} views</p>${links.join('')}`;
    },
    { robots, connections: 1 },
  );
  expect(paths('page').sort()).toEqual(['/', ...topics].sort());
  expect(asked.length).toBeLessThan(65);
});

async function isFollowed(to, label, options = {}) {
  const html = `<meta charset=utf-8><a href="${to}">${label}</a>`;
  const { paths } = await crawlOf((path) => (path === '/' ? html : 'Page'), { asUser: true, ...options });
  return paths('page').length === 2;
}

test.each([
  ['/post/5/delete.html', 'x'],
  ['/item_delete.php?id=3', 'x'],
  ['/deleteItem.do?id=3', 'x'],
  ['/deleteuser', 'x'],
  ['/eintrag/1/loeschen', 'x'],
  ['/eintrag/1/l%C3%B6schen', 'x'],
  ['/groups/chess/leave', 'x'],
  ['/cart/clear', 'x'],
  ['/logOut', 'x'],
  ['/account/remove.html', 'Delete account'],
  ['/g/chess/x', 'Leave group'],
  ['/x/5', 'Join'],
  ['/x/5', 'Eintrag löschen'],
  ['/x/5', 'Supprimer le message'],
  ['/x/5', 'Eliminar'],
  ['/x/5', 'Usuń'],
  ['/x/5', 'Удалить'],
  ['/x/5', '削除する'],
  ['/x/5', '删除'],
  ['/x/5', '삭제'],
  ['/x', 'Se déconnecter'],
  ['/x', 'Выйти'],
  ['/x', 'Çıkış yap'],
  ['/x', 'ログアウト'],
  ['/x/5" title="Delete', '<i></i>'],
])('with a login, %s labelled %s is left alone', async (to, label) => {
  expect(await isFollowed(to, label)).toBe(false);
  expect(await isFollowed(to, label, { asUser: false })).toBe(true);
});

test.each([
  ['/leave-policy', 'Leave policy'],
  ['/page?id=7', 'Leave policy'],
  ['/hr/leave/policy', 'Annual leave'],
  ['/join', 'Join the club'],
  ['/about/join-the-club', 'Join the club'],
  ['/blog/remove-stains', 'Remove stains'],
  ['/cancellation-policy', 'Cancellation policy'],
  ['/docs/15/sql-delete.html', 'DELETE'],
  ['/historia-del-arte', 'Historia del arte'],
  ['/posts?author=ann', 'Ann'],
])('with a login, %s labelled %s is followed', async (to, label) => {
  expect(await isFollowed(to, label)).toBe(true);
});

test('a canonical address is its own canonical address', () => {
  fc.assert(
    fc.property(fc.webUrl({ withQueryParameters: true }), (url) => {
      const canonical = canonicalUrl(new URL(url).href);
      expect(canonicalUrl(canonical)).toBe(canonical);
    }),
  );
});
