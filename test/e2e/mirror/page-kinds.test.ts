import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { launchPlainChromium } from '../../support/browser/chromium.ts';
import { site as siteOf } from '../../support/http-client.ts';
import { linksTo, newCopy, tagged, typed } from '../../support/mirror.ts';

const browser = await launchPlainChromium();
afterAll(() => browser.close());
const picture = (width: number) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="9"/>`;
const widthIn = (place) => () =>
  place
    .locator('img')
    .first()
    .evaluate((image) => image.naturalWidth);

async function openCopy(routes, page = 'index.html') {
  const site = await siteOf(routes);
  const copy = newCopy();
  expect(await copy.mirror(site.url())).toMatchObject({ status: 0 });
  const stamp = copy.stamp();
  await copy.mirror(site.url());
  expect(copy.stamp()).toEqual(stamp);
  const tab = await browser.newPage();
  await tab.goto(pathToFileURL(join(copy.folder, page)).href);
  return { tab, copy, site };
}

test('a sandboxed frame shows its picture from disk, and no script gains a right', async () => {
  const { tab, copy } = await openCopy({
    '/': '<p>Tides today</p><iframe sandbox src="/f.html"></iframe><iframe sandbox="allow-scripts" src="/f.html"></iframe>',
    '/f.html': '<p>Still</p><img src="/a.svg"><script>document.querySelector("p").textContent = "Ran"</script>',
    '/a.svg': picture(40),
  });
  const frame = tab.frameLocator('iframe >> nth=0');
  await expect.poll(widthIn(frame)).toBe(40);
  expect(await frame.locator('p').textContent()).toBe('Still');
  expect(copy.read('index.html')).toContain('sandbox="allow-scripts"');
});

test('a script finds its files by way of <base>, and the links still lead right', async () => {
  const { tab } = await openCopy(
    {
      '/': linksTo('docs/deep/a.html'),
      '/docs/deep/a.html': `<base href="/docs/"><img><img src="art/a.svg"><a href="../">Home</a> <a href="gone:x">x</a>
        <script>document.images[0].src = document.querySelector('base').href + 'art/a.svg'</script>`,
      '/docs/art/a.svg': picture(40),
    },
    'docs/deep/a.html',
  );
  await expect.poll(widthIn(tab)).toBe(40);
  await tab.click('text=Home');
  expect(await tab.textContent('a')).toBe('docs/deep/a.html');
});

test('the addresses in handlers work from disk, but parts of addresses and buttons that act are not fetched', async () => {
  const { tab, site } = await openCopy({
    '/': `<img src="art/a.svg" onmouseover="this.src='/art/lit.svg'">
      <button onclick="location.href = &quot;/next&quot;">Next</button>
      <a href="javascript:popUp('/help/keys.html')">Keys</a>
      <b onclick="show('never.png'); show('/never/' + n + '/a.png')">Show</b>
      <button onclick="if (confirm('Sure?')) location.href='/never/3'">Remove</button>
      <button onclick="location='/never?buy=1'">Buy</button>`,
    '/art/a.svg': picture(40),
    '/art/lit.svg': picture(50),
    '/next': '<h1>Second page</h1>',
    '/help/keys.html': '<h1>Keys</h1>',
  });
  await tab.hover('img');
  await expect.poll(widthIn(tab)).toBe(50);
  expect(await tab.getAttribute('a', 'href')).toBe("javascript:popUp('help/keys.html')");
  await tab.click('text=Next');
  await expect.poll(() => tab.textContent('h1')).toBe('Second page');
  expect(site.requests.filter(({ url }) => url.includes('never'))).toEqual([]);
});

test('an XML file stays as served and keeps its XSLT sheets and what they load, also through --clean', async () => {
  const xml = '<?xml version="1.0"?><?xml-stylesheet type="text/xsl" href="/look/boats.xsl"?><boats/>';
  const sheet = (body: string) =>
    tagged(`<xsl:stylesheet xmlns:xsl="http://www.w3.org/1999/XSL/Transform">${body}</xsl:stylesheet>`, 'text/xsl');
  const site = await siteOf({
    '/port/': linksTo('boats.xml'),
    '/port/boats.xml': tagged(xml, 'application/xml'),
    '/look/boats.xsl': sheet('<xsl:import href="rows.xsl"/><img src="flag.svg"/><img src="{@name}.png"/>'),
    '/look/rows.xsl': sheet(''),
    '/port/flag.svg': picture(9),
  });
  const copy = newCopy();
  await copy.mirror(site.url('/port/'));
  expect(await copy.mirror(site.url('/port/'), '--clean')).toMatchObject({ status: 0, deleted: 0, unchanged: 5 });
  expect(copy.read('port/boats.xml')).toBe(xml);
});

test('a listing is saved once however it sorts, and its further pages are kept', async () => {
  const listing = (names: string[]) => (request, response) => {
    const shown = request.url.includes('page=2')
      ? ['last.txt']
      : request.url.includes('O=D')
        ? names.toReversed()
        : names;
    const heads = `<a href="?C=N;O=${request.url.includes('O=D') ? 'A' : 'D'}">Name</a> <a href="?C=M;O=A">Date</a>`;
    const more = names.length > 2 ? '<a href="?page=2">More</a>' : '';
    typed('text/html', `<pre>${heads}${more}<a href="../">Up</a>${linksTo(...shown)}`)(request, response);
  };
  const folders = ['a/', 'b/', 'c/', 'd/', 'e/'];
  const site = await siteOf({
    '/pub/': listing(folders),
    ...Object.fromEntries(folders.map((name) => [`/pub/${name}`, listing(name === 'e/' ? [] : ['x.txt', 'y.txt'])])),
    '*': typed('text/plain', 'Notes'),
  });
  const copy = newCopy();
  await copy.mirror(site.url('/pub/'));
  expect(copy.files().filter((path) => /^pub.*html$/.test(path))).toEqual([
    ...folders.map((name) => `pub/${name}index.html`),
    'pub/index.html',
    'pub/index_page=2.html',
  ]);
  expect(copy.read('pub/last.txt')).toBe('Notes');
  expect(copy.read('pub/a/index.html')).toContain('<a href="index.html">Name');
});

test('a mirror that starts at an index of sitemaps holds their pages, and opens with a list of them', async () => {
  const site = await siteOf({ '/fees.html': '<title>Fees</title>18 euros', '/tides.html': '<title>Tides</title>Low' });
  const pages = ['/fees.html', '/tides.html'].map((path) => `<url><loc>${site.url(path)}</loc></url>`);
  site.routes['/maps/a.xml.gz'] = gzipSync(`<urlset>${pages.join('')}</urlset>`);
  site.routes['/maps/all.xml'] =
    `<sitemapindex><sitemap><loc>${site.url('/maps/a.xml.gz')}</loc></sitemap></sitemapindex>`;
  const copy = newCopy();
  expect(await copy.mirror(site.url('/maps/all.xml'))).toMatchObject({ status: 0, downloaded: 3 });
  expect(copy.read('index.html')).toMatch(/"fees.html">Fees<.*"tides.html">Tides</s);
});
