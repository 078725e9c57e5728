import { homedir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseWebutil } from '../../../native-host/webutil/parse.ts';
import { decodeLoosely } from '../../../shared/text/user-file.ts';
import { scratch } from '../../support/scratch.ts';

const c = scratch({ 'Real/a.txt': '' });
const parse = (text) => parseWebutil(text, 'W.INI', { folder: '/ini', drive: (letter) => ({ c })[letter] });
const ftp = (lines) => `[FTP]\nURL=ftp.example.org\n${lines}\n[END]`;
const transfer = (text) => parse(ftp(`TRANSFER=${text}`)).blocks[0].jobs[0];

const WHOLE = String.raw`; Nightly work
[MAIN]
LOG=c:\logs\night.log
KEY=unregistered
PROXY=proxy.example.org:8000
[END]
[HTTP::!c:\skip.now]
NAME=Club pages
URL=www.example.org/club/
PORT=8080
LEVEL=3
LOCATION=c:\club
IF_MOD=TRUE
EXCLUDE=*.GIF;*.JPG
[END]
[FTP]
URL=ftp.example.org
USER=ann
PASSWORD=a ;b="c"
RETRY=3
TLS=NO
TRANSFER=c:\files\*.zip,/in/,IFMOD|SEM=hub.bsy|MAXSIZE=5|EXCLUDE=a*;b*
[END]`;

test('a whole file becomes jobs', () => {
  const site = { urls: ['http://www.example.org:8080/club/'], folder: join(c, 'club'), scope: 'site', level: 3 };
  const server = { user: 'ann', password: 'a ;b="c"', attempts: 3, retryDelayMs: 3000, tls: 'off' };
  expect(parse(WHOLE)).toMatchObject({
    log: join(c, 'logs/night.log'),
    blocks: [
      {
        name: 'Club pages',
        condition: { negated: true, path: join(c, 'skip.now') },
        jobs: [{ ...site, exclude: ['*.GIF', '*.JPG'], clean: false, proxy: 'http://proxy.example.org:8000/' }],
      },
      {
        name: 'ftp.example.org',
        jobs: [{ server, maxBytes: 5120, exclude: ['a*', 'b*'], semaphore: { name: 'hub.bsy', side: 'remote' } }],
      },
    ],
  });
});

test('it reads the same however it was typed and saved', () => {
  const space = fc.constantFrom('', ' ', '\t', '\u00a0');
  const habit = fc.tuple(space, space, fc.boolean(), fc.constantFrom('\n', '\r\n', '\r', '\n\n', '\n; é\n'));
  const lines = WHOLE.split('\n');
  const habits = fc.array(habit, { minLength: lines.length, maxLength: lines.length });
  fc.assert(
    fc.property(habits, fc.constantFrom('utf8', 'utf16le'), fc.constantFrom('', '\x1a'), (each, encoding, end) => {
      const typed = lines.map((line, index) => {
        const [edge, middle, lower, ending] = each[index];
        const cased = lower ? line.replace(/^\[?\w+/, (key) => key.toLowerCase()) : line;
        return (
          edge + cased.replace('=', `${middle}=${middle}`).replace(/[,|]/g, `${middle}$&${middle}`) + edge + ending
        );
      });
      expect(parse(decodeLoosely(Buffer.from(`\ufeff${typed.join('')}${end}`, encoding)))).toEqual(parse(WHOLE));
    }),
  );
});

test('any damage gives jobs or a message with the line', () => {
  fc.assert(
    fc.property(fc.nat(WHOLE.length), fc.nat(12), fc.string({ maxLength: 4 }), (at, length, noise) => {
      try {
        parse(WHOLE.slice(0, at) + noise + WHOLE.slice(at + length));
      } catch (error) {
        expect(error.message).toMatch(/^W\.INI, line \d+: /);
      }
    }),
    { numRuns: 1000 },
  );
});

test('blocks that share a LOCATION do not clear it', () => {
  const blocks = ['a x', 'b x', 'c y'].map((pair) =>
    pair.replace(/(.) (.)/, '[HTTP]\nURL=$1.test\nLOCATION=$2\n[END]\n'),
  );
  expect(parse(blocks.join('')).blocks.map(({ jobs }) => jobs[0].clean)).toEqual([false, false, true]);
});

describe('TRANSFER', () => {
  const files = join(c, 'files');
  test.each([
    [
      'c:\\files\\a.zip,/in/',
      { direction: 'upload', local: files, remote: '/in', include: ['a.zip'], overwrite: 'never' },
    ],
    ['/a.zip,c:\\files\\,overwrite', { direction: 'download', remote: '/', overwrite: 'always', recursive: false }],
    [
      'pub/*.*,.\\got,TREE|IFMOD',
      { remote: 'pub', local: '/ini/got', include: [], recursive: true, overwrite: 'changed' },
    ],
    ['a.txt,~/b.txt', { remote: '', local: homedir(), rename: 'b.txt' }],
    ['./*.txt,/in/*.bak', { local: '/ini', rename: '*.bak' }],
    ['./*.txt,/in', { remote: '/in', rename: undefined }],
    ['file:///srv/my%20site/?.htm,/www/', { local: '/srv/my site', include: ['?.htm'] }],
    ['"c:\\a,b\\*.*", "/x, y/"', { local: join(c, 'a,b'), remote: '/x, y' }],
    ['C:\\REAL,/in/ ; all of it', { local: join(c, 'Real'), include: [] }],
    ['"./*.txt,/in/,MAXSIZE=1" # small ones', { remote: '/in', maxBytes: 1024 }],
    ['c:\\..\\files\\,/in/,SYNCH', { direction: 'both', local: files, leading: undefined }],
    ['c:\\files,/in,SYNCH', { local: files, remote: '/in', leading: undefined }],
    ['c:\\files\\*.ZIP,/in/,SYNCH', { leading: { local: '*.ZIP', remote: undefined } }],
    ['/in/*.ARJ,c:\\files\\*.ZIP,SYNCH', { leading: { local: '*.ZIP', remote: '*.ARJ' } }],
  ])('%s', (text, job) => {
    const parsed = transfer(text);
    for (const [field, value] of Object.entries(job)) expect(parsed[field], field).toEqual(value);
  });
});

test.each([
  [ftp('TRANSFER=/a/,/b/'), 'line 3: TRANSFER: neither side looks local'],
  [ftp('TRANSFER=c:\\a\\,\\b\\'), 'line 3: TRANSFER: both sides look local'],
  [ftp('TRANSFER=c:\\a\\'), 'from,to,flags'],
  [ftp('TRANSFER=d:\\a\\,/b/'), '--drive d=FOLDER'],
  [ftp('TRANSFER=./a/,/b/,SYNC'), 'line 3: unknown key "SYNC". Did you mean "SYNCH"?'],
  [ftp('TRANSFER=./a/,/b/,OVERWRITE=NO'), 'takes no value'],
  [ftp('TRANSFER=./a/,/b/,MAXSIZE=5M'), 'not a whole number'],
  [ftp('TRANSFER=./a/,/b/,SEM=x/y'), 'without a path'],
  [ftp('TRANSFER=./*/a,/b/'), "wildcard in a folder's name"],
  [ftp('PASWORD=x'), 'Did you mean "PASSWORD"?'],
  [ftp('PASSWORD=caf\ufffd'), 'Save the file as UTF-8'],
  [ftp('URL=other.example.org'), 'line 3: URL already has another value on line 2'],
  [ftp('USER=ann'), 'line 1: this [FTP] block needs a TRANSFER'],
  ['[FTP]\nURL=ftp.example.org\\pub\n[END]', "line 2: URL: give the server's name alone"],
  ['[HTTP]\nURL=a.example\n[END]', 'needs a LOCATION'],
  ['[HTTP]\nURL=a.example\nLOCATION=x\nIFMOD=maybe\n[END]', 'line 4: IFMOD: "maybe" is neither YES nor NO'],
  ['[HTTP]\n[FTP]\n[END]', 'line 1: this [HTTP] block has no [END]'],
  ['[FTP:flag]\n[END]', '[FTP::flag]'],
  ['[HTPP]', 'Did you mean "HTTP"?'],
  ['URL=x', 'outside any block'],
  ['', 'has no [HTTP] or [FTP] block'],
])('a mistake is named: %j', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});
