import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { launchPlainChromium } from '../../support/browser/chromium.ts';
import { launchFirefox } from '../../support/browser/firefox.ts';
import { deadLinks, filesIn, newCopy } from '../../support/mirror.ts';
import { startEdgeCaseSite } from '../../support/samples/edge-case-site.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';

const { site, pages, names, stop } = await startEdgeCaseSite();
const copy = newCopy();
const summary = await copy.mirror(site.url('/'));
const stamp = copy.stamp();
const update = await copy.mirror(site.url('/'));
const stampAfter = copy.stamp();
await stop();
const folder = join(scratch(), 'moved #1 é');
renameSync(copy.folder, folder);

const browser = await launchPlainChromium();
afterAll(() => browser.close());
const tab = await browser.newPage();
let faults: string[] = [];
tab.on('requestfailed', (request) => faults.push(request.url()));
tab.on('pageerror', (error) => faults.push(error.message));
await tab.goto(pathToFileURL(join(folder, 'index.html')).href);
await tab.waitForURL(/\/site\/index/);
const anchors = () => tab.$$eval('a', (all) => all.map((a) => [a.textContent, a.href])).then(Object.fromEntries);
const menu = await anchors();

async function open(name: string) {
  faults = [];
  await tab.goto(menu[name]);
}

test('the only failure is the broken link, with the page that holds it', () => {
  expect(summary.failed).toMatchObject([{ item: site.url('/site/gone'), status: 404, from: site.url('/site/links') }]);
  expect(summary.status).toBe(1);
  expect(site.requests.filter(({ url }) => /never|outside\/page|search/.test(url))).toEqual([]);
  expect(deadLinks(folder)).toEqual([]);
});

test('an update of a site without validators rewrites nothing', () => {
  expect(update.downloaded).toBe(0);
  expect(stampAfter).toEqual(stamp);
});

// A browser asks for a module's file ahead of the parser, in vain, before the loader hands it over.
test.each(pages.filter((name) => name !== 'bundle' && name !== 'refresh'))(
  '%s loads all that it needs from disk',
  async (name) => {
    await open(name);
    for (const frame of tab.frames()) {
      const broken = () =>
        frame.$$eval('img', (all) => all.filter((image) => image.naturalWidth === 0).map((image) => image.outerHTML));
      await expect.poll(broken).toEqual([]);
    }
    expect(faults).toEqual([]);
  },
);

test.each(['css', 'inline', 'cdn', 'policy', 'packed'])('%s has its styles', async (name) => {
  await open(name);
  expect(await tab.$eval('p', (p) => getComputedStyle(p).color)).toBe('rgb(0, 128, 0)');
});

test.each([
  ['latin', 'café €'],
  ['liar', 'café €'],
  ['wide', 'café €'],
  ['declared', '表示'],
])('%s reads as it did on the site', async (name, text) => {
  await open(name);
  expect(await tab.textContent('p')).toBe(text);
});

test('a script keeps the charset that it took from its page', async () => {
  await open('inherits');
  expect(await tab.evaluate('accent')).toBe('é');
});

test('what a server calls HTML is still a script, and a download is not a page', async () => {
  await open('mistyped');
  expect(await tab.evaluate('tag')).toBe('<img src=/never/tag.png>');
  expect(await tab.getAttribute('a', 'href')).toBe('data');
});

test('a page that declares its charset changes in its links alone', () => {
  expect(readFileSync(join(folder, 'site/declared.html'), 'latin1')).toBe(
    '<meta charset="shift_jis"><p>\x95\x5c\x8e\xa6</p><img src="../img/%E8%A1%A8.png">',
  );
});

test('an icon from a sprite is drawn, and a refresh lands', async () => {
  await open('sprite');
  expect(await tab.$eval('use', (use) => use.getBBox().width)).toBe(12);
  expect(await tab.content()).not.toContain('unused');
  await open('refresh');
  await tab.waitForURL(/^file:.*landing/);
});

test('links to what was saved are local, and all others live', async () => {
  await open('links');
  const local = pathToFileURL(folder).href;
  expect(await anchors()).toEqual({
    'moved#part': `${local}/site/legacy.html#part`,
    folder: `${local}/site/folder/index.html`,
    '../outside/page?a=1#top': site.url('/outside/page?a=1#top'),
    'gone#top': site.url('/site/gone#top'),
    'cart;jsessionid=A1B2?PHPSESSID=abc123': `${local}/site/cart.html`,
    'cart?PHPSESSID=def456': `${local}/site/cart.html`,
    'download?id=7': `${local}/site/Annual%20report.pdf`,
    'mailto:a@example.org': 'mailto:a@example.org',
  });
  expect(await tab.$eval('form', (form) => form.action)).toBe(site.url('/site/search'));
});

test('each awkward name opens its own page, and is valid on every system', async () => {
  for (const name of names) {
    await open(`names/${name}`);
    expect([await tab.title(), faults]).toEqual([
      new URL(`/site/names/${name}`, site.url()).href.slice(site.url().length - 1),
      [],
    ]);
  }
  const files = filesIn(folder);
  expect(new Set(files.map((path) => path.normalize().toLowerCase())).size).toBe(files.length);
  expect(
    files.filter((path) => path.length > 220 || /[<>:"\\|?*]|[. ](\/|$)|(^|\/)(con|aux|nul)([./]|$)/i.test(path)),
  ).toEqual([]);
});

test('modules run from disk, and from a plain file server', async () => {
  await open('modules');
  await expect.poll(() => tab.title()).toBe('abc');
  await open('bundle');
  await expect.poll(() => tab.evaluate('order.join()')).toBe('entry é,inline b,ready');
  expect(await tab.evaluate('picture')).toBe(`${pathToFileURL(folder)}/img/meta.png`);
  const server = await startSite(
    Object.fromEntries(filesIn(folder).map((path) => [`/copy/${path}`, readFileSync(join(folder, path))])),
  );
  await tab.goto(server.url('/copy/site/modules.html'));
  await expect.poll(() => tab.title()).toBe('abc');
  await server.stop();
  expect(summary.notes).toEqual([expect.stringContaining('sitewake serve')]);
});

test('modules run from disk in Firefox too', async () => {
  const firefox = await launchFirefox();
  onTestFinished(firefox.close);
  const page = await firefox.open(menu.modules);
  await expect.poll(() => page.title()).toBe('abc');
  await page.goto(menu.bundle);
  await expect.poll(() => page.evaluate('order.join()')).toBe('entry é,inline b,ready');
});
