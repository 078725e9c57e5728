import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLinkFile } from '../../../shared/stash/link-file.ts';
import { Trouble } from '../../../shared/trouble.ts';

const read = (text: string) => readLinkFile(text, 'links.txt');
const pairs = (text: string) => read(text).map(({ url, title }) => [url, title]);

test("a browser's export gives titles, notes and folders, and no bookmarklets", () => {
  const file = `<!DOCTYPE NETSCAPE-Bookmark-file-1><TITLE>Bookmarks</TITLE><H1>Bookmarks</H1>
    <DL><p><DT><H3>Sea &amp; sky</H3><DD>About the folder
      <DL><p><DT><A HREF="https://tides.test/?a=1&amp;b=2" ADD_DATE="1">Tide &lt;tables&gt;</A><DD>Twice a day
        <DT><A HREF="javascript:alert(1)">Trick</A><DD>Not kept
      </DL><p>
      <DT><A HREF="https://ann:secret@port.test">Port</A>
    </DL>`;
  expect(read(file)).toEqual([
    { url: 'https://tides.test/?a=1&b=2', title: 'Tide <tables>', note: 'Twice a day', folder: 'Sea & sky' },
    { url: 'https://port.test/', title: 'Port', note: '', folder: '' },
  ]);
});

test("Chromium's and Firefox's JSON files read alike", () => {
  const expected = [{ url: 'https://a.test/', title: 'A', note: '', folder: 'Bar' }];
  const chromium = { roots: { bar: { name: 'Bar', children: [{ name: 'A', url: 'https://a.test/' }] } } };
  const firefox = {
    children: [{ title: 'Bar', children: [{ title: 'A', uri: 'https://a.test/' }, { uri: 'place:' }] }],
  };
  expect(read(JSON.stringify(chromium))).toEqual(expected);
  expect(read(JSON.stringify(firefox))).toEqual(expected);
});

test.each([
  ['  a.test/news ', 'https://a.test/news', ''],
  ['https://a.test/x,y | The news', 'https://a.test/x,y', 'The news'],
  ['The news: https://a.test', 'https://a.test/', 'The news'],
  ['"https://a.test/","The news"', 'https://a.test/', 'The news'],
  ['- [The news](https://a.test/x_(y))', 'https://a.test/x_(y)', 'The news'],
  ['<https://a.test/>', 'https://a.test/', ''],
])('the line %s is read', (line, url, title) => {
  expect(pairs(`# mine\r\n\r\n${line}`)).toEqual([[url, title]]);
});

test('a line that is no address is named', () => {
  expect(() => read('a.test\nshopping')).toThrow('links.txt, line 2: "shopping" is not a web address.');
  expect(() => read('https://a.test,News')).toThrow('line 1');
  expect(() => read('\n')).toThrow('links.txt holds no web addresses.');
});

test('any list of addresses reads back, however its lines end', () => {
  const urls = fc.array(
    fc.webUrl().filter((url) => !/[,;]$/.test(url)),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(urls, fc.constantFrom('\n', '\r\n', '\r', ' \n\n'), (list, end) => {
      expect(read(list.join(end)).map(({ url }) => url)).toEqual(list.map((url) => new URL(url).href));
    }),
  );
});

test('any text gives safe links or a message', () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom('<dl>', '</dl>', '<dd>', '<h3>', '<a href="', '">', 'javascript:', 'http://a.test', '{', '\n'),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      let outcome: unknown;
      try {
        outcome = read(pieces.join('')).every(({ url }) => /^(http|ftp|mailto|tel)/.test(url));
      } catch (error) {
        outcome = error instanceof Trouble;
      }
      expect(outcome).toBe(true);
    }),
    { numRuns: 500 },
  );
});
