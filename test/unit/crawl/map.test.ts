import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { JSDOM } from 'jsdom';
import { expect, test } from 'vitest';
import { mapAsSvg } from '../../../shared/map/draw/map-svg.ts';
import { extractOf } from '../../../shared/map/extract.ts';
import { ignoreLines, ignoreTest } from '../../../shared/map/ignore.ts';
import { layOut } from '../../../shared/map/layout/layout.ts';
import { discoveryTree } from '../../../shared/map/layout/tree.ts';
import { readIod, writeIod } from '../../../shared/map/map-file.ts';
import { faultsOf } from '../../../shared/map/report/faults.ts';
import { resourcesOf } from '../../../shared/map/resources.ts';
import { PAGE_STATES } from '../../../shared/map/site-map.ts';

const fixture = readFileSync('test/fixtures/formats/map-1.iod', 'utf8');
const page = (path: string, links: number[] = []) => ({
  url: `https://a.test/${path}`,
  state: 'read' as const,
  status: 200,
  title: '',
  links,
});
const maps = fc
  .array(
    fc.record({
      state: fc.constantFrom(...PAGE_STATES),
      title: fc.string({ unit: 'binary' }),
      links: fc.array(fc.nat(), { maxLength: 20 }),
    }),
    { maxLength: 80, size: 'max' },
  )
  .map((all) =>
    all.map((each, index) => ({ ...page(String(index)), ...each, links: each.links.map((link) => link % all.length) })),
  );

test('a version 1 file opens, with its broken links and the pages that hold them', () => {
  const found = faultsOf(readIod(fixture, 'a.iod')).filter(({ kind }) => kind === 'broken');
  expect(found.map(({ url, sources }) => [url, sources.map(({ page }) => page)])).toEqual([
    ['https://harbour.example/wreck', ['https://harbour.example/', 'https://harbour.example/tides/']],
  ]);
});

test.each([
  [fixture.replace('"version":1', '"version":2'), 'a.iod was written by a newer Sitewake'],
  [fixture.replace('[1,2,4]', '[1,2,5]'), 'a link leads to no page'],
  [fixture.replace('https://sea.example/', 'javascript:alert(1)'), 'pages.4.url'],
  ['[#url: "http://old.example"]', 'we know of no description'],
])('a file that cannot be opened says why (%#)', (text, message) => {
  expect(() => readIod(text, 'a.iod')).toThrow(message);
});

test('any map comes back from its file, gives each document a place, and has no clusters that overlap', () => {
  fc.assert(
    fc.property(maps, (pages) => {
      expect(readIod(writeIod(pages), 'a.iod')).toEqual(pages);
      const { points, clusters } = layOut(pages);
      expect(pages.filter(({ state }, place) => state !== 'moved' && !Number.isFinite(points[place * 2]))).toEqual([]);
      const overlapping = clusters.filter((a) =>
        clusters.some((b) => a !== b && Math.hypot(a.x - b.x, a.y - b.y) < a.radius + b.radius - 1e-6),
      );
      expect(overlapping.length).toBe(0);
    }),
  );
});

test('a section hangs from its chapter rather than from the index that also lists it', () => {
  const pages = [page('', [1, 2]), page('index', [3]), page('guide/', [3]), page('guide/knots')];
  expect(discoveryTree(pages).map(({ parent }) => parent?.index)).toEqual([undefined, 0, 0, 2]);
});

test('a long chain of pages winds up instead of running off', () => {
  const { clusters } = layOut(Array.from({ length: 5000 }, (_, index) => page(String(index), [(index + 1) % 5000])));
  expect(Math.max(...clusters.map(({ x, y }) => Math.hypot(x, y)))).toBeLessThan(300);
});

test('the SVG is well formed and keeps titles as text', () => {
  const svg = mapAsSvg([{ ...page(''), title: '</text><script>\u0001&' }]);
  const { document } = new JSDOM(svg, { contentType: 'image/svg+xml' }).window;
  expect([...document.querySelectorAll('text, script')].map(({ textContent }) => textContent)).toEqual([
    '</text><script> &',
  ]);
});

test('IGNORE.TXT matches in any letter case and with or without escapes, and a blank line matches nothing', () => {
  const ignores = ignoreTest(ignoreLines(' .ASP \r\n\r\na.test/big file\nb.test\\old\\\ncafé'));
  const ignored = [
    'https://c.test/x.asp?y',
    'https://a.test/big%20file.exe',
    'http://b.test/old/1',
    'http://c.test/caf%C3%A9',
  ];
  expect([...ignored, 'https://a.test/', 'https://a.test/%E0%A4'].filter(ignores)).toEqual(ignored);
});

test('any part of an address, as a line, rules it out', () => {
  const addresses = fc.webUrl().filter((url) => !url.includes('%'));
  fc.assert(
    fc.property(addresses, fc.nat(9), fc.constantFrom('', '\n', ' \r\n\r\n'), (url, from, end) => {
      expect(ignoreTest(ignoreLines(url.slice(from, from + 8).toUpperCase() + end))(url)).toBe(true);
    }),
  );
});

test("a page's resources are sorted by kind", () => {
  const html = `<link rel=stylesheet href=s.css><img src=a.png><a href=a.png></a><a href=b.JPG></a><a href="mailto:x@a.test"></a>
    <video src=v></video><a href=c.pdf?v=2></a><a href=d.zip></a><a href=next></a><a href="javascript:go()"></a><a href=//e.zip></a>`;
  const { groups } = resourcesOf({ bytes: Buffer.from(html), contentType: 'text/html', url: 'https://a.test/' });
  expect(groups.map(({ kind, urls }) => `${kind}: ${urls.join(' ').replaceAll('https://a.test/', '')}`)).toEqual([
    'Images: a.png b.JPG',
    'Mail addresses: mailto:x@a.test',
    'Media: v',
    'Documents: c.pdf?v=2',
    'Downloads: d.zip',
    'Styles and fonts: s.css',
    'Pages: next https://e.zip/',
  ]);
});

test("a page's text keeps its shape, without the signs for controls", async () => {
  const html = `<nav><ul><li>Home<li>Tides</ul></nav><input type=checkbox><h2>High <i>water</i></h2><p>At noon<br>and midnight
    <pre>if (tide)\n  sail();</pre><table><tr><td>Dover<td>6 m</table>`;
  expect((await extractOf({ bytes: Buffer.from(html), contentType: 'text/html', url: '' })).paragraphs).toEqual([
    { look: 'navigation', text: 'Home · Tides' },
    { look: 'heading', text: 'High water' },
    { look: 'text', text: 'At noon\nand midnight' },
    { look: 'code', text: 'if (tide)\n  sail();' },
    { look: 'row', text: 'Dover | 6 m' },
  ]);
});
