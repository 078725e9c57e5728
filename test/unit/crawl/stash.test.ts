import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_MEMBERS, withNewMembers } from '../../../shared/stash/stash.ts';
import { readStashFile, writeStx } from '../../../shared/stash/stash-file.ts';
import { stashAsHtml, stashAsMarkdown } from '../../../shared/stash/stash-page.ts';
import { oneLine } from '../../../shared/text/one-line.ts';

const fixture = readFileSync('test/fixtures/formats/stash-1.stx', 'utf8');
const words = fc.string({ unit: fc.constantFrom(...'ab <>&"\'\n[]*é語', '</A>', '<DT>', '&amp;') });
const stashes = fc.record({
  name: words,
  members: fc
    .array(
      fc.record({ url: fc.webUrl({ withQueryParameters: true }), title: words.map((text) => `t${text}`), note: words }),
      { minLength: 1 },
    )
    .map((finds) =>
      withNewMembers(
        [],
        finds.map((find) => ({ ...find, links: [new URL(finds[0].url).href] })),
      ),
    ),
});

test('a version 1 file opens', () => {
  expect(readStashFile(fixture, 'a.stx')).toEqual({
    name: 'Sailing',
    members: [
      {
        url: 'https://harbour.example/',
        title: 'Harbour',
        note: 'Berths\nand fees',
        links: ['mailto:master@harbour.example'],
      },
      { url: 'mailto:master@harbour.example', title: '', note: '', links: [] },
    ],
  });
});

test.each([
  [fixture.replace('"version":1', '"version":2'), 'a.stx was written by a newer Sitewake'],
  [fixture.slice(0, 90), 'a.stx is cut off before its end'],
  [
    fixture.replace('https://harbour.example/', 'javascript:alert(1)'),
    'members.0.url: it is not a web or mail address',
  ],
  ['\u0001\u0000http://old.example', 'the Web Stalker of 1997'],
])('a file that cannot be opened says why (%#)', (text, message) => {
  expect(() => readStashFile(text, 'a.stx')).toThrow(message);
});

test('any stash comes back from its .stx file, and its titles and notes from its HTML page', () => {
  fc.assert(
    fc.property(stashes, (stash) => {
      expect(readStashFile(writeStx(stash), 'a.stx')).toEqual(stash);
      expect(readStashFile(stashAsHtml(stash), 'a.html').members).toEqual(
        stash.members.map(({ url, title, note }) => ({ url, title: oneLine(title), note: note.trim(), links: [] })),
      );
    }),
  );
});

test('members link up whichever came first, and keep what the user wrote', () => {
  const first = {
    url: 'https://a.test/',
    title: 'Mine',
    note: 'Kept',
    links: ['https://b.test/#top', 'https://c.test/?token=1'],
  };
  const members = withNewMembers(
    withNewMembers([], [first]),
    [{ url: 'https://b.test/' }, { url: 'https://a.test', title: 'Theirs' }],
    [first],
  );
  expect(members).toEqual([
    { ...first, links: ['https://b.test/'] },
    { url: 'https://b.test/', title: '', note: '', links: [] },
  ]);
  expect(writeStx({ name: 'Left', members: members.slice(0, 1) })).not.toContain('b.test');
});

test('Markdown keeps titles and notes as text', () => {
  const members = withNewMembers(
    [],
    [{ url: 'https://a.test/x_(y)', title: '](javascript:x) <img>', note: '# One\n- two' }],
  );
  expect(stashAsMarkdown({ name: '*Mine*', members })).toBe(
    '# \\*Mine\\*\n\n- [\\](javascript:x) \\<img\\>](<https://a.test/x_(y)>)  \n  \\# One  \n  \\- two\n',
  );
});

test.each([
  ['Tides (https://a.test/x)', 'https://a.test/x', 'Tides'],
  ['https://a.test/Tide_(sea)', 'https://a.test/Tide_(sea)', ''],
  ['Tides (https://a.test/Tide_(sea)).', 'https://a.test/Tide_(sea)', 'Tides'],
  ["'https://a.test/x',", 'https://a.test/x', ''],
  ["https://a.test/sailors'", "https://a.test/sailors'", ''],
  ['["https://a.test/x"]', 'https://a.test/x', ''],
  ['- [Tides](https://a.test/Tide_(sea)) - worth a look', 'https://a.test/Tide_(sea)', 'Tides'],
  ['[Tides \\[2\\]](<https://a.test/x> "tip")', 'https://a.test/x', 'Tides [2]'],
  ['a.test/x\tTides', 'https://a.test/x', 'Tides'],
])('the marks around an address are no part of it: %s', (line, url, title) => {
  expect(readStashFile(line, 'a.txt').members).toMatchObject([{ url, title }]);
});

test('past its limit a stash refuses more', () => {
  const finds = Array.from({ length: MAX_MEMBERS + 1 }, (_, index) => ({ url: `https://a.test/${index}` }));
  expect(() => withNewMembers([], finds)).toThrow('A stash holds 50,000 links at most.');
});
