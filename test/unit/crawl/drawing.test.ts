import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withRoutesAsPages, withWholeRoutes } from '../../../shared/crawl/drawing/hash-routes.ts';
import { PageKind } from '../../../shared/crawl/drawing/page-kinds.ts';
import { applyPattern, PartPatterns } from '../../../shared/crawl/drawing/part-patterns.ts';
import { showsMore, withoutScripts } from '../../../shared/crawl/drawing/static-page.ts';
import { readLinks } from '../../../shared/links/find-links.ts';

const SITE = 'https://site.test';
const pageOf = (html: string) => ({
  url: `${SITE}/`,
  contentType: 'text/html; charset=utf-8',
  bytes: Buffer.from(html),
});

describe('a page without its scripts', () => {
  const stripped = (html: string) => Buffer.from(withoutScripts(pageOf(html)).bytes).toString();

  test('loses code, handlers and what is loaded ahead for code', () => {
    const html = `<link rel=modulepreload href=a.js><link rel="preload" as="script" href=b.js><SCRIPT src=c.js></SCRIPT ><p onclick="go()">é<script>'<p>'</script><svg><script href="d.js"/></svg><script>`;
    expect(stripped(html)).toBe('<p >é<svg></svg>');
  });

  test('keeps its structured data, and a style sheet that a handler switches on', () => {
    const html = `<script type="application/ld+json">{}</script><link rel=stylesheet media=print onload="media='all'" href=a.css>`;
    expect(stripped(html)).toBe(html);
  });
});

test.each([
  ['<p style="opacity:0">', '<p style="opacity: 1">', true],
  ['<div hidden id="S:0">Late</div>', '<div>Late</div>', true],
  ['<img data-src="a.png" src="data:,">', '<img data-src="a.png" src="a.png">', true],
  ['<p>', '<style>p{}</style><p>', true],
  ['<img src=a.png><p style="opacity:0.5">', '<img src="a.png"><p style="opacity: 0.5">', false],
])('scripts that turn %s into %s show more: %s', (fetched, drawn, expected) => {
  expect(showsMore(drawn, fetched)).toBe(expected);
});

test('routes in the fragment are pages, and a parameter that names an element is a place on one', () => {
  const html = `<h2 id="größe"></h2>${['#/?id=größe', '#/a?id=x', '#/a?page=2', '#!/b', '#top', '/other#/c'].map((to) => `<a href="${to}">`).join('')}`;
  const { links } = withRoutesAsPages(readLinks(withWholeRoutes(pageOf(html), new Set())), `${SITE}/#/now`);
  expect(links.map(({ url, fragment }) => [url.replace(SITE, ''), fragment])).toEqual([
    ['/', '#gr%C3%B6%C3%9Fe'],
    ['/#/a', '#x'],
    ['/#/a?page=2', ''],
    ['/#!/b', ''],
    ['/other', '#/c'],
  ]);
});

describe("the address of a page's files", () => {
  const guessFor = (patterns: PartPatterns, page: string, scripts: string[] = []) =>
    patterns.all().flatMap(({ pattern }) => applyPattern(pattern, page, scripts));

  test('is learnt from its path, whatever stands before and after that', () => {
    const path = fc
      .array(fc.stringMatching(/^[a-m]{2,6}$/), { minLength: 1, maxLength: 3 })
      .map((parts) => `/${parts.join('/')}`);
    const paths = fc.uniqueArray(path, { minLength: 3, maxLength: 3 });
    const prefix = fc.constantFrom('', '/page-data', '/_next/data/X9');
    const suffix = fc.constantFrom('.txt', '/__data.json', '/_payload.json?v=7');
    fc.assert(
      fc.property(paths, prefix, suffix, fc.constantFrom('', '/', '.html'), (all, before, after, ending) => {
        const patterns = new PartPatterns();
        const [unseen, ...seen] = all.map((each) => ({
          page: SITE + each + ending,
          file: SITE + before + each + after,
        }));
        for (const { file } of seen) patterns.addRequest(file);
        for (const { page } of [unseen, ...seen]) patterns.addPage(page, []);
        expect(patterns.predicts(seen[0].file)).toBe(true);
        expect(guessFor(patterns, unseen.page)).toEqual([unseen.file]);
      }),
    );
  });

  test("is learnt from the name of the page's script", () => {
    const patterns = new PartPatterns();
    patterns.addPage(`${SITE}/a`, [`${SITE}/assets/a.3f.lean.js`]);
    patterns.addRequest(`${SITE}/assets/a.3f.js`);
    expect(guessFor(patterns, `${SITE}/b`, [`${SITE}/assets/b.9c.lean.js`])).toEqual([`${SITE}/assets/b.9c.js`]);
  });

  test('is not guessed where each has a hash of its own', () => {
    const patterns = new PartPatterns();
    for (const [name, hash] of ['a1', 'b2']) {
      patterns.addPage(`${SITE}/${name}`, []);
      patterns.addRequest(`${SITE}/chunks/${name}/page-${hash}f.js`);
    }
    expect([patterns.predicts(`${SITE}/chunks/a/page-1f.js`), guessFor(patterns, `${SITE}/c`)]).toEqual([false, []]);
  });
});

describe('of 100 pages of one kind', () => {
  function drawnOf(outcomeOf: (page: number) => { requested: string[]; addsToPage?: boolean }) {
    const kind = new PageKind((url) => url.startsWith('predictable'));
    let drawn = 0;
    for (let page = 0; page < 100; page++) {
      if (kind.skips({ url: String(page) })) continue;
      drawn++;
      const { requested, addsToPage = false } = outcomeOf(page);
      kind.record({ requested: new Set(requested), addsToPage, routes: true });
    }
    return drawn + kind.takeMisjudged().length;
  }

  test('three and the spot checks are drawn, if they ask only for shared and predictable files', () => {
    expect(drawnOf((page) => ({ requested: ['shared', `predictable ${page}`] }))).toBe(6);
  });

  test('all are drawn if each has a file of its own, or draws content', () => {
    expect(drawnOf((page) => ({ requested: [`chunk ${page}`] }))).toBe(100);
    expect(drawnOf(() => ({ requested: [], addsToPage: true }))).toBe(100);
  });

  test('all are drawn after all if a spot check brings something new', () => {
    expect(drawnOf((page) => ({ requested: page > 50 ? [`chunk ${page}`] : [] }))).toBe(100);
    expect(drawnOf((page) => ({ requested: [], addsToPage: page > 50 }))).toBe(100);
  });
});
