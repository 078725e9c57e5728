import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { launchPlainChromium } from '../../support/browser/chromium.ts';
import { sitewake } from '../../support/command.ts';
import { site } from '../../support/http-client.ts';
import { deadLinks, failing, filesIn, newCopy, tagged } from '../../support/mirror.ts';
import { appData, hashApp, prerenderedSite, singlePageApp } from '../../support/samples/app-sites.ts';
import { scratch } from '../../support/scratch.ts';

const browser = await launchPlainChromium();
afterAll(() => browser.close());
const NO_BROWSER = { SITEWAKE_BROWSER: '/nonexistent' };

async function open(url: string) {
  const tab = await browser.newPage();
  onTestFinished(() => tab.close());
  await tab.goto(url);
  return tab;
}

const fromDisk = (folder: string, file = 'index.html') => open(pathToFileURL(join(folder, file)).href);

async function served(folder: string) {
  const running = sitewake(['serve', folder]);
  onTestFinished(() => void running.child.kill());
  await expect.poll(() => running.output.stdout).toContain('\n');
  return open(running.output.stdout.trim());
}

async function run(args: string[], env = {}) {
  const cwd = scratch();
  const { status, stdout, stderr } = await sitewake([...args, '--json'], { cwd, env });
  return { status, stderr, cwd, ...JSON.parse(stdout) };
}

test('an app is copied with its data, reads from disk, works when served, and is redrawn where it changed', async () => {
  const api = await site(singlePageApp());
  for (const [path, route] of Object.entries(api.routes)) {
    if (path.startsWith('/api/'))
      api.routes[path] = (request, response) => route(request, response.setHeader('access-control-allow-origin', '*'));
  }
  const server = await site(singlePageApp(api.url('')));
  const copy = newCopy();
  const first = await copy.mirror(server.url());
  expect(first).toMatchObject({ status: 0, drawn: 3, failed: [] });
  expect(first.notes[0]).toContain('Drew 3 pages');
  expect(first.skipped).toMatchObject([{ item: server.url('/seen'), reason: expect.stringContaining('POST') }]);
  expect(new Set(server.requests.map(({ method }) => method))).toEqual(new Set(['GET']));
  expect(server.requests.filter(({ url }) => url.startsWith('/assets/'))).toHaveLength(2);
  expect(deadLinks(copy.folder)).toEqual([]);

  // An update draws nothing but the page whose data changed.
  expect(await copy.mirror(server.url(), '--clean')).toMatchObject({ status: 0, drawn: 0, downloaded: 0, deleted: 0 });
  const setup = (route) => {
    api.routes['/api/guide/setup.json'] = (request, response) =>
      route(request, response.setHeader('access-control-allow-origin', '*'));
  };
  setup(appData('Turn the new dial.', '/'));
  expect(await copy.mirror(server.url())).toMatchObject({ status: 0, drawn: 1, downloaded: 2 });

  // A page whose data fails keeps its last copy.
  setup(failing(403));
  const broken = await copy.mirror(server.url());
  expect(broken.status).toBe(1);
  expect(broken.failed).toContainEqual(
    expect.objectContaining({ item: server.url('/guide/setup'), code: 'draw-failed' }),
  );
  await Promise.all([server.stop(), api.stop()]);

  for (const tab of [await fromDisk(copy.folder), await served(copy.folder)]) {
    if (tab.url().startsWith('http')) await tab.getByText('Agree').click();
    await tab.getByText('Go /guide/install').click();
    await tab.getByText('Unpack the parcel.').waitFor();
    await expect.poll(() => tab.locator('img').evaluate((image) => image.naturalWidth)).toBe(1);
    await tab.getByText('Go /guide/setup').click();
    await tab.reload();
    await tab.getByText('Turn the new dial.').waitFor();
    expect(tab.url()).toMatch(/^file:.*\/guide\/setup\.html$|^http:.*\/guide\/setup$/);
  }
  expect(copy.read('guide/setup.html')).toContain('Seen at the end.');
  expect(copy.read('guide/setup.html')).not.toContain('<script');
});

test('each route in the fragment becomes a page, also in a copy that was made without drawing', async () => {
  const server = await site(hashApp());
  server.routes['/'] = tagged(server.routes['/']);
  const copy = newCopy();
  expect(await copy.mirror(server.url(), '--render', 'never')).toMatchObject({ drawn: 0, downloaded: 1 });
  expect(await copy.mirror(server.url())).toMatchObject({ status: 0, drawn: 2 });
  await server.stop();
  expect(copy.files()).toEqual(['guide/use.html', 'index.html', 'texts/guide/use.txt', 'texts/home.txt']);
  for (const [tab, address] of [
    [await fromDisk(copy.folder), 'guide/use.html#end'],
    [await served(copy.folder), '/#/guide/use?at=end'],
  ] as const) {
    await tab.getByText('Use it').click();
    await tab.getByText('Hold it level.').waitFor();
    expect(tab.url().slice(-address.length)).toBe(address);
  }
});

test("a few pages of a prerendered site are drawn, and yet the copy has every page's data and its search", async () => {
  const server = await site(prerenderedSite(20));
  const copy = newCopy();
  const summary = await copy.mirror(server.url());
  await server.stop();
  expect(summary).toMatchObject({ status: 0, failed: [] });
  expect(summary.drawn).toBeLessThan(15);
  expect(copy.files().filter((path) => path.startsWith('_data/'))).toHaveLength(21);
  expect(server.requests.filter(({ url }) => url.includes('sitewake'))).toEqual([]);

  const disk = await fromDisk(copy.folder);
  await disk.getByText('Go /docs/page-19').click();
  await disk.getByText('About word19').waitFor();
  const tab = await served(copy.folder);
  await tab.getByText('Go /docs/page-19').click();
  await tab.getByText('Routed: About word19').waitFor();
  await tab.locator('input').fill('word7');
  await tab.getByText('Found on /docs/page-7').waitFor();
});

test('a map of an app has its pages and its broken links', async () => {
  const server = await site({
    ...singlePageApp(),
    '/api/home.json': appData('Welcome home.', '/guide/install', '/lost'),
  });
  const { status, pages, stderr } = await run(['map', server.url()]);
  expect(status).toBe(1);
  expect(pages.map(({ url, status }) => `${new URL(url).pathname} ${status}`).sort()).toEqual([
    '/ 200',
    '/guide/install 200',
    '/guide/setup 200',
    '/lost 404',
  ]);
  expect(stderr).toContain('it is a POST');
});

test('grab saves a route as it is drawn, in one file', async () => {
  const server = await site(hashApp());
  const { status, cwd, page } = await run(['grab', '--single-file', server.url('/#/guide/use')]);
  expect([status, filesIn(cwd)]).toEqual([0, [page]]);
  expect(readFileSync(join(cwd, page), 'utf8')).toMatch(/^(?!.*<script).*Hold it level/s);
});

test('with a login, pages are drawn only when asked, and their scripts may not act', async () => {
  const server = await site({
    '/': `<main></main><script>
      fetch('/post/5/delete').catch(() => {});
      fetch('/news.json').then((reply) => reply.json()).then((text) => document.querySelector('main').textContent = text)</script>`,
    '/news.json': (request, response) => response.end(JSON.stringify(`News for ${request.headers.cookie}`)),
  });
  const copy = newCopy();
  const unasked = await copy.mirror(server.url(), '--header', 'Cookie: user=ann');
  expect(unasked).toMatchObject({
    status: 1,
    failed: [{ code: 'needs-drawing' }],
    notes: [expect.stringContaining('--render always')],
  });
  const asked = await copy.mirror(server.url(), '--header', 'Cookie: user=ann', '--render', 'always');
  expect(asked).toMatchObject({ status: 0, skipped: [{ item: server.url('/post/5/delete'), code: 'refused' }] });
  expect(copy.read('index.html')).toContain('News for user=ann');
  expect(server.requests.map(({ url }) => url)).not.toContain('/post/5/delete');
});

test('without a browser, only a page that has no content fails, and what is not to be drawn does not notice', async () => {
  const [app, docs] = await Promise.all([site(singlePageApp()), site(prerenderedSite(2))]);
  const plain = await site({
    '/': '<script src="/menu.js"></script><div id="menu"></div><p>Opening hours are from nine to five.</p>',
    '/menu.js': 'addEventListener("load", () => menu.textContent = "Menu")',
  });
  const [empty, map, prerendered, ...untouched] = await Promise.all(
    [
      ['mirror', app.url(), 'copy'],
      ['map', app.url()],
      ['mirror', docs.url(), 'copy'],
      ['mirror', plain.url(), 'copy'],
      ['mirror', app.url(), 'copy', '--no-translate'],
      ['grab', '-r', app.url()],
    ].map((args) => run(args, NO_BROWSER)),
  );
  expect(empty).toMatchObject({
    status: 1,
    failed: [{ code: 'no-browser', reason: expect.stringContaining('takes a browser') }],
  });
  expect(map).toMatchObject({ status: 1, stderr: expect.stringContaining('takes a browser') });
  expect(prerendered).toMatchObject({ status: 0, notes: [expect.stringContaining('Could not draw 3 pages')] });
  expect(readFileSync(join(prerendered.cwd, 'copy/index.html'), 'utf8')).not.toContain('<script');
  for (const result of untouched) {
    expect(result).toMatchObject({ status: 0, drawn: 0 });
    expect(result.notes.join()).not.toContain('draw');
  }
  expect(plain.requests.filter(({ url }) => url === '/menu.js')).toHaveLength(1);
});

test("a script on another origin is told the page's origin, and not its path", async () => {
  const cdn = await site({ '/lib.js': 'var a = 1;' });
  const server = await site({ '/shared/k3y.html': `<p>Notes<script src="${cdn.url('/lib.js')}"></script>` });
  await newCopy().mirror(server.url('/shared/k3y.html'));
  const asked = cdn.requests.filter(({ url }) => url === '/lib.js');
  expect(asked.map(({ headers }) => headers.referer)).toEqual([server.url('/')]);
});
