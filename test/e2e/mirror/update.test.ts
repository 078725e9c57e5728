import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { site as siteOf } from '../../support/http-client.ts';
import { deadLinks, failing, filesIn, linksTo, newCopy, redirect, tagged, typed } from '../../support/mirror.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';

const chain = () => ({
  '/': tagged(linksTo('a', 'later')),
  '/a': tagged(linksTo('b')),
  '/b': tagged('<p>B <img src=p.png>'),
  '/p.png': tagged('P', 'image/png'),
});
const trashed = (home: string) =>
  filesIn(home)
    .filter((path) => /replaced|deleted/.test(path))
    .map((path) => readFileSync(join(home, path), 'utf8'));

test('an unchanged update asks for all it knows at once, and downloads and writes nothing', async () => {
  const site = await siteOf(chain());
  const copy = newCopy();
  await copy.mirror(site.url());
  const stamp = copy.stamp();
  // /a answers only when the picture two links beyond it has been asked for.
  const { '/a': a, '/p.png': picture } = site.routes;
  const asked = new Promise((resolve) => {
    site.routes['/p.png'] = (...exchange) => resolve(picture(...exchange));
  });
  site.routes['/a'] = (...exchange) => asked.then(() => a(...exchange));
  expect(await copy.mirror(site.url())).toMatchObject({ downloaded: 0, unchanged: 4, bytes: 0 });
  expect(copy.stamp()).toEqual(stamp);
});

test('an update follows new links, relinks old pages and keeps the previous version', async () => {
  const site = await siteOf(chain());
  const copy = newCopy();
  await copy.mirror(site.url());
  expect(copy.read('index.html')).toContain(`href="${site.url('/later')}"`);
  Object.assign(site.routes, { '/later': 'Here now', '/a': tagged(linksTo('b', 'new')), '/new': 'New' });
  expect(await copy.mirror(site.url())).toMatchObject({ downloaded: 3, status: 0 });
  expect(copy.read('index.html')).toContain('href="later.html"');
  expect(copy.read('new.html')).toBe('New');
  expect(trashed(copy.home)).toEqual(['<a href="b.html">b</a>']);
});

test('a deeper level relinks the pages of a shallow copy, and a deleted file comes back', async () => {
  const site = await siteOf(chain());
  const copy = newCopy();
  await copy.mirror(site.url(), '--level', '2');
  expect(copy.files()).toEqual(['a.html', 'index.html']);
  rmSync(join(copy.folder, 'index.html'));
  await copy.mirror(site.url(), '--level', '3');
  expect(copy.files()).toEqual(['a.html', 'b.html', 'index.html', 'p.png']);
  expect(copy.read('a.html')).toBe('<a href="b.html">b</a>');
});

test.concurrent.for([
  ['404 everywhere', failing(404)],
  ['a server that asks for a day of rest', failing(503, { 'retry-after': '86400' })],
  ['a notice', '<h1>Down for maintenance</h1>'],
  ['empty replies', typed('text/html', '')],
  ['a check for robots', '<title>Just a moment...</title><p>Checking your browser'],
  [
    'a redirect to a notice',
    (request, response) =>
      (request.url === '/down' ? typed('text/html', 'Back soon') : redirect('/down'))(request, response),
  ],
])('an outage with %s changes nothing, even when asked to clean', async ([, outage]) => {
  const site = await startSite(chain());
  const copy = newCopy();
  await copy.mirror(site.url());
  const before = copy.files().map(copy.read);
  for (const path of Object.keys(site.routes))
    site.routes[path] = typeof outage === 'string' ? typed('text/html', outage) : outage;
  site.routes['/down'] = outage;
  const summary = await copy.mirror(site.url(), '--clean');
  await site.stop();
  expect(summary).toMatchObject({ status: 1, deleted: 0, downloaded: 0 });
  expect(copy.files().map(copy.read)).toEqual(before);
});

test("cleaning takes only what Sitewake wrote, and the user's files are never touched", async () => {
  const site = await siteOf({ ...chain(), '/later': linksTo('out/x'), '/out/x': 'X' });
  const copy = newCopy({ 'index.html': 'mine', 'A.HTML': 'mine too', 'notes.txt': 'notes' });
  const elsewhere = scratch();
  symlinkSync(elsewhere, join(copy.folder, 'out'));
  const { index } = await copy.mirror(site.url());
  expect(readFileSync(index, 'utf8')).toMatch(/href="a-\w+\.html"/);
  site.routes['/b'] = failing(404);
  expect(await copy.mirror(site.url(), '--clean')).toMatchObject({ deleted: 2 });
  expect(['index.html', 'A.HTML', 'notes.txt'].map(copy.read)).toEqual(['mine', 'mine too', 'notes']);
  expect(readdirSync(elsewhere)).toEqual([]);
  expect(deadLinks(copy.folder)).toEqual([]);
  expect(trashed(copy.home)).toContain('P');
});

test('a page that has moved for good is followed, the start too', async () => {
  const site = await siteOf({ '/': tagged(linksTo('a')), '/a': 'Old' });
  const copy = newCopy();
  await copy.mirror(site.url());
  Object.assign(site.routes, {
    '/': redirect('/home', 301),
    '/home': linksTo('a'),
    '/a': redirect('/b', 301),
    '/b': 'New',
  });
  await copy.mirror(site.url());
  expect(copy.read('index.html')).toContain('url=home.html');
  expect(copy.read('home.html')).toBe('<a href="b.html">a</a>');
});

test('a folder and its index.html are one file when they are one page', async () => {
  const front = tagged(linksTo('index.html'));
  const site = await siteOf({ '/': front, '/index.html': front });
  const copy = newCopy();
  await copy.mirror(site.url());
  expect(copy.files()).toEqual(['index.html']);
  expect(copy.read('index.html')).toBe(linksTo('index.html'));
});

test.each([
  ['links that turn out otherwise', `<p>é ${linksTo('gone#top', 'moved', 'paper', 'index.html', '/a#one', '/a#two')}`],
  ['a link that was right as served', linksTo('index.html')],
  ['a base', `<base href="/lib/"><script src="app.js"></script>${linksTo('../gone', '../moved')}`],
  ['a sprite', `<svg><use href="icons.svg#dot"/></svg>${linksTo('gone')}`],
  ['a module', `<script type="module" src="lib/app.js"></script>${linksTo('gone')}`],
])('a large page with %s is saved as a small one is', async (_, markup) => {
  const site = await siteOf({
    '/a': 'A',
    '/moved': redirect('/a'),
    '/paper': typed('application/pdf', '%PDF'),
    '/lib/app.js': typed('text/javascript', 'document.title = "Pier";'),
    '/icons.svg': typed('image/svg+xml', '<svg><symbol id="dot"><circle r="1"/></symbol></svg>'),
  });
  const saved = [];
  for (const padding of ['<!---->', `<!--${' '.repeat(300_000)}-->`]) {
    site.routes['/'] = site.routes['/index.html'] = tagged(padding + markup, 'text/html; charset=utf-8');
    const copy = newCopy();
    await copy.mirror(site.url(), '--render', 'never');
    saved.push(copy.read('index.html').replace(padding, ''));
  }
  expect(saved[0]).not.toMatch(/gone\.html|moved\.html|index-/);
  expect(saved[1]).toBe(saved[0]);
});

test('8.3 names stay apart and still update', async () => {
  const [one, two] = ['/a long folder/chapter-number-1.html', '/a long folder/chapter-number-2.html'].map(encodeURI);
  const site = await siteOf({ '/': tagged(linksTo(one, two)), [one]: tagged('One'), [two]: tagged('Two') });
  const copy = newCopy();
  await copy.mirror(site.url(), '--short-names');
  const files = copy.files();
  expect(files.filter((path) => !/^\w{1,8}\/[\w-]{1,8}\.htm$/.test(path))).toEqual(['index.html']);
  site.routes[two] = tagged('Second');
  expect(await copy.mirror(site.url(), '--short-names')).toMatchObject({ downloaded: 1, unchanged: 2 });
  expect(files.slice(0, 2).map(copy.read).sort()).toEqual(['One', 'Second']);
  expect(await copy.mirror(site.url())).toMatchObject({ status: 2, stderr: expect.stringContaining('8.3 names') });
});

test('without translation every byte is as served, and translating later works', async () => {
  const html = '<base href="/x/"><a href="/a" integrity=x>é</a>';
  const site = await siteOf({ '/': tagged(html, 'text/html; charset=utf-8'), '/a': tagged('A') });
  const copy = newCopy();
  await copy.mirror(site.url(), '--no-translate');
  expect(await copy.mirror(site.url(), '--no-translate')).toMatchObject({ unchanged: 2 });
  expect(copy.read('index.html')).toBe(html);
  await copy.mirror(site.url());
  expect(copy.read('index.html')).toBe('\ufeff<base href=""><a href="a.html" >é</a>');
});

test('a newer sprite reaches the pages that did not change', async () => {
  const sprite = (size) => tagged(`<svg><symbol id="i"><rect width="${size}"/></symbol></svg>`, 'image/svg+xml');
  const site = await siteOf({ '/': tagged('<svg><use href="/s.svg#i"/></svg>'), '/s.svg': sprite(1) });
  const copy = newCopy();
  await copy.mirror(site.url());
  const first = copy.read('index.html');
  site.routes['/s.svg'] = sprite(2);
  await copy.mirror(site.url());
  expect(copy.read('index.html')).toBe(first.replace('width="1"', 'width="2"'));
  expect(first).toContain('width="1"');
});

test.each([[[]], [['--level', '3']]])('unchanged pages follow a redirect that has moved, with %j', async (options) => {
  const site = await siteOf({
    '/': tagged(linksTo('latest#top', 'v1', 'more')),
    '/more': tagged('<img src=logo>'),
    '/latest': redirect('/v1'),
    '/logo': redirect('/old.png'),
    '/v1': tagged('One'),
    '/v2': tagged('Two'),
    '/old.png': tagged('O', 'image/png'),
    '/new.png': tagged('N', 'image/png'),
  });
  const copy = newCopy();
  await copy.mirror(site.url(), ...options);
  const stamp = copy.stamp();
  expect(await copy.mirror(site.url(), ...options)).toMatchObject({ downloaded: 0, bytes: 0, status: 0 });
  expect(copy.stamp()).toEqual(stamp);

  Object.assign(site.routes, { '/latest': redirect('/v2'), '/logo': redirect('/new.png') });
  expect(await copy.mirror(site.url(), ...options)).toMatchObject({ downloaded: 4, unchanged: 2, status: 0 });
  expect(copy.read('index.html').match(/(?<=href=")[^"]+/g)).toEqual(['v2.html#top', 'v1.html', 'more.html']);
  expect(copy.read('more.html')).toBe('<img src=new.png>');
});

test('an update gets the cookie that an unchanged page sets only when sent whole', async () => {
  const gated = (text: string) => (request, response) =>
    (request.headers.cookie === 'seen=1' ? tagged(text) : failing(403))(request, response);
  const site = await siteOf({
    '/': (request, response) => {
      if (!request.headers['if-none-match']) response.setHeader('set-cookie', 'seen=1');
      tagged(linksTo('inner'))(request, response);
    },
    '/inner': gated('Old'),
  });
  const copy = newCopy();
  await copy.mirror(site.url());
  site.routes['/inner'] = gated('New');
  expect(await copy.mirror(site.url())).toMatchObject({ downloaded: 1, unchanged: 1, failed: [] });
  expect(copy.read('inner.html')).toBe('New');
});

test('the stored fixture opens and updates, and newer records are refused unharmed', async () => {
  const site = await siteOf({ '/': failing(304), '/a': failing(304) });
  const copy = newCopy({ 'index.html': '<a href="kept.html">a</a>', 'kept.html': 'A' });
  const records = join(copy.folder, '.sitewake/records.jsonl');
  const fixture = readFileSync('test/fixtures/formats/mirror-records-1.jsonl', 'utf8').replaceAll(
    'example.org',
    `127.0.0.1:${site.port}`,
  );
  mkdirSync(join(records, '..'));
  writeFileSync(records, `${fixture}{"url":"cut sho`);
  expect(await copy.mirror(site.url())).toMatchObject({ status: 0, unchanged: 2 });
  expect(site.requests.find(({ url }) => url === '/a').headers['if-none-match']).toBe('"a1"');
  const newer = fixture.replace('"version":1', '"version":2');
  writeFileSync(records, newer);
  expect(await copy.mirror(site.url())).toMatchObject({ status: 2, stderr: expect.stringContaining('newer Sitewake') });
  expect(readFileSync(records, 'utf8')).toBe(newer);
});

test('a changed module reaches the loader, which is added to its page once and is never cleared', async () => {
  const site = await siteOf({
    '/': tagged('<script type=module src=a.js></script>'),
    '/a.js': tagged('window.v = "one"', 'text/javascript'),
  });
  const copy = newCopy({ 'sitewake-modules.js': 'mine' });
  await copy.mirror(site.url());
  const page = copy.read('index.html');
  const [, loader] = /^<script data-sitewake-modules="" src="(.+?)">/.exec(page);
  site.routes['/a.js'] = tagged('window.v = "two"', 'text/javascript');
  expect(await copy.mirror(site.url(), '--clean')).toMatchObject({ downloaded: 1, deleted: 0 });
  expect(copy.read(loader)).toContain('two');
  expect([copy.read('index.html'), copy.read('sitewake-modules.js')]).toEqual([page, 'mine']);
});

test('-v names the links that lead beyond the scope', async () => {
  const site = await siteOf({ '/docs/': linksTo('/shop') });
  const { stderr } = await newCopy().mirror(site.url('/docs/'), '-v');
  expect(stderr).toMatch(new RegExp(`Skipped ${site.url('/shop')}: .*linked from ${site.url('/docs/')}`));
});

test('an update gives the same result from its index of links as from the pages, or with that index spoilt', async () => {
  const site = await siteOf({
    ...chain(),
    '/a': tagged(`${linksTo('b', 'moved', 'gone', 'https://elsewhere.test/')}<link rel=stylesheet href=s.css>`),
    '/moved': redirect('/b', 301),
    '/s.css': tagged('p { background: url(p.png), url(late.png) }', 'text/css'),
  });
  const spoilers = [
    (text: string) => text,
    () => '',
    (text: string) => text.slice(0, -40),
    (text: string) => JSON.stringify({ ...JSON.parse(text), links: [] }),
  ];
  const copies = spoilers.map(() => newCopy());
  await Promise.all(copies.map((copy) => copy.mirror(site.url())));
  Object.assign(site.routes, { '/later': 'Here now', '/late.png': typed('image/png', 'L') });
  const results = await Promise.all(
    copies.map(async (copy, index) => {
      const file = '.sitewake/links.json';
      expect(JSON.parse(copy.read(file)).pages).toHaveLength(4);
      writeFileSync(join(copy.folder, file), spoilers[index](copy.read(file)));
      const { downloaded, unchanged, outside, failed } = await copy.mirror(site.url());
      expect(JSON.parse(copy.read(file)).pages).toHaveLength(5);
      return { downloaded, unchanged, outside, failed, files: copy.files().map(copy.read) };
    }),
  );
  expect(results[0]).toMatchObject({ downloaded: 2, outside: 1, failed: [{ from: site.url('/a'), status: 404 }] });
  expect(copies[0].read('s.css')).toContain('url(late.png)');
  for (const result of results) expect(result).toEqual(results[0]);
});
