import fc from 'fast-check';
import { expect, test } from 'vitest';
import { select } from '../../../shared/html/select.ts';
import { attributeOf, parsePage } from '../../../shared/html/tree.ts';
import { readLinks, titleOf } from '../../../shared/links/find-links.ts';
import { rewriteLinks } from '../../../shared/links/rewrite-links.ts';

const BASE = 'http://site.test/dir/page';
const read = (source: string | Uint8Array, contentType = 'text/html', kind = undefined) =>
  readLinks({ bytes: Buffer.from(source), contentType, url: BASE }, kind);

const address = fc
  .string({ unit: fc.constantFrom(...'ab/.?=&;é à(),', '&amp;', '&lt;', '&#47;', '&copy=', '%20'), minLength: 1 })
  .map((text) => `x${text}`);
const element = fc
  .tuple(
    fc.constantFrom(
      'a href',
      'A class="c" HREF',
      'a title="t>" href',
      'img alt src',
      'img/src ',
      'a\n data-x=\'<a href="no">\' hidden\thref',
    ),
    fc.constantFrom('"', "'", ''),
    address,
    fc.constantFrom('>', ' id="i">', ' />', ' href=no src=no>'),
  )
  .map(
    ([opening, quote, value, closing]) =>
      `<${opening}=${quote}${quote ? value : value.replaceAll(' ', '')}${quote}${closing}`,
  );
const clutter = fc.constantFrom(
  'text',
  'é',
  '<',
  '< ',
  '>',
  '"',
  '<!--',
  '-->',
  '<!-->',
  '<p>',
  '</a>',
  '</ x',
  '<script>',
  '</script>',
  '<textarea>',
  '</TEXTAREA >',
  '<title>',
  '</title>',
  '<p class="',
  '<span id="a">',
  '<!doctype html>',
  '<?php ',
  '<br/>',
  '<xmp>',
  '</xmp>',
);
const soup = fc.array(fc.oneof(element, clutter), { maxLength: 25 }).map((pieces) => pieces.join(''));

test('it finds the links that a browser would, in any tag soup', () => {
  fc.assert(
    fc.property(soup, (html) => {
      // The tokenizer does not know a script's escaped state, and the tree repeats anchors that are left open.
      fc.pre(!/<script>.*<!--.*<script>/.test(html));
      const expected = select(parsePage(html), 'a[href], img[src]')
        .map((each) => attributeOf(each, each.tagName === 'a' ? 'href' : 'src'))
        .map((written) => new URL(written, BASE).href.replace(/#.*/, ''));
      expect(new Set(read(html).links.map(({ url }) => url))).toEqual(new Set(expected));
    }),
    { numRuns: 500 },
  );
});

test('an address means what it does to the URL parser, whether or not it is spared the parser', () => {
  const start = fc.constantFrom('', '/', '../', 'http://', 'https://a.test/', 'https://www.', 'HTTP://', '//');
  const piece = fc.constantFrom(...'ab1A./-_:', 'test', '.test/', '../', 'xn--', '0x1', ':80');
  fc.assert(
    fc.property(start, fc.string({ unit: piece, minLength: 1, maxLength: 6 }), (start, rest) => {
      expect(read(`<a href="${start}${rest}">`).links[0]?.url).toBe(URL.parse(start + rest, BASE)?.href);
    }),
    { numRuns: 3000 },
  );
});

test.each([
  ['<a href=OLD>', 'text/html'],
  ["<a href='OLD'>", 'text/html'],
  ['<img srcset="OLD 2x">', 'text/html'],
  ['<p style="background:url(&quot;OLD&quot;)">', 'text/html'],
  ['<p style=background:url(OLD)>', 'text/html'],
  ['<p style="color:rgb(0,0,0);background:var(--picture,url(OLD))">', 'text/html'],
  ['<iframe srcdoc="<p style=\'background:url(OLD)\'>"></iframe>', 'text/html'],
  ['<svg><style>a{fill:url(OLD)}</style></svg>', 'image/svg+xml'],
  ["@import 'OLD';", 'text/css'],
])('any address put into %s reads back the same', (source, type) => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."ab&;'()=,", '&amp;', '%22') }), (text) => {
      const url = new URL(`/${text}?${text}x`, BASE).href;
      expect(
        read(
          rewriteLinks(read(source, type), () => url),
          type,
        ).links.map((link) => link.url),
      ).toEqual([url]);
    }),
  );
});

test('translating moves every anchor of any tag soup, and each keeps its own fragment', () => {
  const anchor = fc
    .tuple(
      fc.constantFrom('a', 'a?b&amp;c', './a', 'b'),
      fc.constantFrom('', '#one', '#two', '&#35;three', '&num;four'),
    )
    .map(([address, fragment]) => `<a href="${address}${fragment}"></a>`);
  const hrefsIn = (html: string) =>
    select(parsePage(html), 'a[href]').map((each) => new URL(attributeOf(each, 'href'), BASE).href);
  fc.assert(
    fc.property(
      fc.array(
        fc.oneof(
          anchor,
          anchor,
          clutter.filter((piece) => !/script|<p class/.test(piece)),
        ),
      ),
      (pieces) => {
        const html = `<meta charset=utf-8>${pieces.join('')}`;
        const moved = Buffer.from(rewriteLinks(read(html), ({ url }) => url.replace('/dir/', '/moved/'))).toString();
        expect(hrefsIn(moved)).toEqual(hrefsIn(html).map((url) => url.replace('/dir/', '/moved/')));
      },
    ),
    { numRuns: 300 },
  );
});

test('no text makes a reader throw or point outside it, and a page without links keeps its bytes', () => {
  const piece = fc.constantFrom(
    'url(',
    ')',
    '"',
    "'",
    '\\',
    '@import ',
    'import ',
    'import(',
    './a',
    'image-set(',
    '/*',
    '{',
    '`',
    ' ',
    ',',
    '&#xd800;',
    '<img srcset=',
    '<meta http-equiv=refresh content=',
    '0;',
    '>',
    '\0',
    '\\1f30a ',
  );
  fc.assert(
    fc.property(
      fc.string({ unit: piece, size: 'medium' }),
      fc.constantFrom(['text/html'], ['text/css'], ['', 'module']),
      (source, [type, kind]) => {
        const page = read(source, type, kind);
        for (const { reference } of page.links)
          expect(reference.start <= reference.end && reference.end <= page.source.length).toBe(true);
        const saved = Buffer.from(rewriteLinks(page, () => undefined));
        if (page.links.length === 0) expect(saved.toString()).toBe(source);
      },
    ),
    { numRuns: 500 },
  );
});

test('relative addresses resolve as the URL standard says', () => {
  const path = fc.string({ unit: fc.constantFrom('../', './', 'a', 'b.', '/', '-', '?') });
  fc.assert(
    fc.property(path, path, (base, written) => {
      const url = new URL(`http://s/${base}`).href;
      const { links } = readLinks({ bytes: Buffer.from(`<a href="${written}x">`), contentType: 'text/html', url });
      expect(links[0]?.url).toBe(URL.parse(`${written}x`, url)?.href);
    }),
    { numRuns: 1000 },
  );
});

test('it gives kinds, the title and the shout', () => {
  const page =
    read(`<title> Caf&eacute;\n à la </title><IOD4 SHOUT="Hello &amp; é"><link rel=canonical href=/c><link rel="shortcut icon" href=/i>
    <link rel=preload as=font href=/f><script type=module src=m></script><a href="mailto:a@b.test"></a><a href="javascript:x()"></a><a href=#top></a>`);
  expect([titleOf(page), page.shout]).toEqual(['Café à la', 'Hello & é']);
  expect(page.links.map(({ kind, needed }) => `${kind} ${needed}`)).toEqual([
    'other false',
    'image true',
    'font true',
    'module true',
    'mail false',
  ]);
});

test('a module gives its imports and the files beside it, but no bare names', () => {
  const { links } = read(
    'import "x"; import "./a.js"; export * from "/b.js"; import(name); new URL("c.wasm", import.meta.url)',
    'text/javascript',
    'module',
  );
  expect(links.map(({ url }) => url)).toEqual([
    'http://site.test/dir/a.js',
    'http://site.test/b.js',
    'http://site.test/dir/c.wasm',
  ]);
});

test.each([
  '<a href="',
  '<',
  '<svg>',
  '<noframes>',
  '<a x ',
  '<img srcset=",,,',
  '<p style="mask:url(',
  '<meta http-equiv=refresh content="0   ',
  '&',
])('a megabyte of %s is read in good time', (piece) => {
  for (const source of [piece.repeat(1e6 / piece.length), `${piece}${piece.at(-1).repeat(1e6)}">`])
    expect(titleOf(read(source))).toBe('');
});

test("an icon's title is not the page's", () => {
  expect(titleOf(read('<svg><title>icon</title></svg><title>A</title>'))).toBe('A');
  expect(titleOf(read('<svg><title>icon</title></svg>'))).toBe('');
});

test('a drawing needs the style sheet that its instruction names', () => {
  const bytes = Buffer.from(`<?xml-stylesheet type="text/css" href='/a.css?b&amp;c'?><svg/>`);
  const { links } = readLinks({ bytes, contentType: 'image/svg+xml', url: 'http://a.test/' });
  expect(links).toMatchObject([{ url: 'http://a.test/a.css?b&c', kind: 'style', needed: true }]);
});
