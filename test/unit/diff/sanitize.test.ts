import fc from 'fast-check';
import { JSDOM } from 'jsdom';
import { expect, test } from 'vitest';
import { sanitizeFragment, sanitizePage } from '../../../shared/html/sanitize.ts';
import { writeAtom } from '../../../shared/text/atom.ts';

const { window } = new JSDOM('');
const URL = 'https://pier.test/news/today';

test('a page keeps its looks and its marks, and loses all that acts', () => {
  const page = `<head><base href="/v2/"><meta http-equiv=refresh content="0;url=/x"><link rel=stylesheet href=a.css>
    <link rel=prefetch href=b><style>p{color:red}</style><script>go()</script></head>
    <body onload=go()><form action=/pay><input value=Ann><button formaction=/pay>Pay</button></form>
    <a href="javascript:go()">Run</a><a href="times" ping=/spy>Times</a><object data=x></object>
    <img data-src="boat.png" srcset="a,b.png 1x, c.png 2x"><ins data-sitewake-change=0>new</ins>`;
  const html = sanitizePage(window, page, URL).outerHTML;
  expect(html).not.toMatch(/go\(\)|refresh|prefetch|<form|\/pay|spy|<object/);
  for (const kept of [
    '<base href="https://pier.test/v2/">',
    'href="https://pier.test/v2/a.css"',
    '<style>p{color:red}</style>',
    '<input value="Ann">',
    '<a href="https://pier.test/v2/times" target="_blank" rel="noopener noreferrer">',
    'src="https://pier.test/v2/boat.png"',
    'srcset="https://pier.test/v2/a,b.png 1x, https://pier.test/v2/c.png 2x"',
    '<ins data-sitewake-change="0">',
  ]) {
    expect(html).toContain(kept);
  }
});

test('a fragment cannot restyle the page that it is put in', () => {
  const fragment =
    '<p id=top style="position:fixed">Tide <img src=../t.png data-src="javascript:go()"><style>*{display:none}</style>';
  expect(sanitizeFragment(window, fragment, URL)).toMatch(/^<p>Tide <img data-src="[^"]*"><\/p>$/);
});

test('an Atom feed is well-formed whatever its text', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.constant('\0\ud800]]></title>'));
  fc.assert(
    fc.property(text, (title) => {
      const entry = { id: 'urn:a', title, updated: 0, link: title, html: title };
      const feed = new window.DOMParser().parseFromString(writeAtom({ ...entry, entries: [entry] }), 'text/xml');
      expect(feed.querySelector('feed > entry > content').childElementCount).toBe(0);
      if (/^[ -~]*$/.test(title)) expect(feed.querySelector('entry > title').textContent).toBe(title);
    }),
  );
});
