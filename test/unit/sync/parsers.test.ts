import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadCharset } from '../../../native-host/remote/ftp/charset.ts';
import { parseListing } from '../../../native-host/remote/ftp/listing.ts';
import { parseNetrc } from '../../../native-host/remote/ftp/netrc.ts';
import { isTemporaryOf, temporaryName } from '../../../native-host/sync/state/temporary-name.ts';
import { formatServerUrl, parseServerAddress } from '../../../shared/job/server-address.ts';
import { dosMatcher, dosRename, globMatcher, splitGlobs } from '../../../shared/text/glob.ts';

const utf8 = await loadCharset('utf-8');
const NOW = Date.parse('2021-01-10T00:00Z');
const fileName = fc
  .string({
    unit: fc.oneof(fc.constantFrom(...' .;=-a1'), fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 })),
    minLength: 1,
  })
  .filter((name) => !/^\.\.?$|\//.test(name));

test.each([
  ['-rw-r--r--    1 0        0              12 Dec 31 23:59 a b', '2020-12-31T23:59Z'],
  ['-rw-r--r--+ 1 web users 12 Jan  9 08:00 a b', '2021-01-09T08:00Z'],
  ['-rw-r--r--. 1 web users 12 Mar  9  2019 a b', '2019-03-09T00:00Z'],
  ['-rw-r--r-- 1 web users 12 2019-03-09 14:05 a b', '2019-03-09T14:05Z'],
  ['03-09-19  02:05PM                   12 a b', '2019-03-09T14:05Z'],
  ['Type=File;Size=12;Modify=20190309140507.250; a b', '2019-03-09T14:05:07Z'],
])('the listing line "%s" is understood', (line, time) => {
  const text = `total 8\r\ndrwxr-xr-x 2 a a 4096 Jan 1 2020 ..\r\ntype=cdir; /pub\r\n${line}\r\n`;
  expect(parseListing(text, utf8, NOW)).toMatchObject({
    entries: [{ name: 'a b', kind: 'file', size: 12, time: Date.parse(time) }],
    unparsed: [],
  });
});

test('any name comes through a listing as it is', () => {
  const start = fc.constantFrom('-rw-r--r--    1 0        0   7 Jan 01  2020 ', 'type=file;size=7; ');
  fc.assert(
    fc.property(start, fileName, (start, name) => {
      expect(parseListing(utf8.toWire(start + name), utf8, NOW).entries).toMatchObject([{ name, size: 7 }]);
    }),
    { numRuns: 1000 },
  );
});

test('no line yields a name that leaves the folder, and no file is dropped without a word', () => {
  const start = fc.constantFrom('-rw-r--r-- 1 a a 7 Jan 1 2020 ', 'type=file;size=7; ', '03-09-19 02:05PM 7 ', '?');
  const rest = fc
    .array(fc.constantFrom('..', '/', 'a', ' ', '\0', '\xff', '\r'), { minLength: 1 })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(start, rest, (start, rest) => {
      const { entries, unparsed, undecodable } = parseListing(`${start}${rest}`, utf8, NOW);
      for (const { name } of entries) expect(name).not.toMatch(/^\.\.?$|[/\0\r]/);
      if (rest.trim() !== '..') expect(entries.length + unparsed.length + undecodable.length).toBe(1);
    }),
    { numRuns: 1000 },
  );
});

test('an FTP address reads back as it was written, whatever the user and path', () => {
  fc.assert(
    fc.property(fileName, fc.array(fileName), fc.constantFrom('example.org', '::1'), (user, names, host) => {
      const server = { ...parseServerAddress('ftps://x:21').server, user, host };
      expect(parseServerAddress(formatServerUrl(server, names.join('/')))).toEqual({ server, path: names.join('/') });
    }),
  );
  expect(parseServerAddress('FTP://me@mail.org:p@ss#1%@Host//var/a%20b')).toMatchObject({
    server: { user: 'me@mail.org', password: 'p@ss#1%', host: 'host' },
    path: '/var/a b',
  });
});

test('a .netrc reads the same however it is laid out', () => {
  const word = fc.oneof(fc.constantFrom('default', 'machine', 'macdef', '#1'), fc.string({ minLength: 1 }));
  const entries = fc.array(fc.record({ machine: word, login: word, password: word }, { noNullPrototype: true }));
  fc.assert(
    fc.property(entries, fc.constantFrom(' ', '\n\t', '\r\n', ' # note\n'), (entries, gap) => {
      const text = entries.map((entry) =>
        Object.entries(entry)
          .map(([key, value]) => `${key} ${JSON.stringify(value)}`)
          .join(gap),
      );
      expect(parseNetrc(`# logins\nmacdef init\nmachine no\n\n${text.join('\n')}`)).toEqual(entries);
    }),
  );
  expect(parseNetrc('machine a password #1 default password b')).toEqual([
    { machine: 'a', password: '#1' },
    { password: 'b' },
  ]);
});

test('a temporary name fits on a disk and is known again', () => {
  fc.assert(
    fc.property(fileName, fc.nat(20), (name, times) => {
      const temporary = temporaryName(name.repeat(times + 1), '0123abcd', '1');
      expect([isTemporaryOf(temporary, '0123abcd'), Buffer.byteLength(temporary) <= 255]).toEqual([true, true]);
    }),
  );
});

test.each([
  ['*.log', ['a.log', 'x/.b.log', 'x.log/y'], ['a.LOG', 'alog']],
  ['/top', ['top', 'top/a'], ['x/top']],
  ['docs\\*.pdf', ['docs/a.pdf'], ['docs/x/a.pdf', 'x/docs/a.pdf']],
  ['*.{gif,jpg}; cache/', ['a.jpg', 'x/cache/y'], ['a.png']],
  ['copy (1).txt,!x', ['copy (1).txt', '!x'], ['copy 1.txt', 'y']],
])('the globs %s match as in .gitignore', (globs, yes, no) => {
  expect([...yes, ...no].filter(globMatcher(splitGlobs(globs)))).toEqual(yes);
});

test('DOS wildcards match and rename as COPY did', () => {
  const names = ['README', 'a.Zip', 'ab.zip', 'x/[1].txt'];
  const matches = (wildcard: string) => names.filter(dosMatcher([wildcard]));
  expect(['*.*', '*.', '?.ZIP', 'readme.*', '[1].*'].map(matches)).toEqual([
    names,
    ['README'],
    ['a.Zip'],
    ['README'],
    ['x/[1].txt'],
  ]);
  expect(['*.bak', 'new.*', '??x.*', '*.*', 'b'].map((to) => dosRename('abc.txt', to))).toEqual([
    'abc.bak',
    'new.txt',
    'abx.txt',
    'abc.txt',
    'b',
  ]);
  fc.assert(
    fc.property(
      fileName.filter((name) => !/\\|\.$/.test(name)),
      (name) => dosMatcher([name])(name) && dosMatcher(['*.*'])(name),
    ),
  );
});
