import { createHash } from 'node:crypto';
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { filesIn, writeFiles } from '../../support/folders.ts';
import { type FaultRules, startFtpProxy } from '../../support/servers/ftp-proxy.ts';
import { startPyftpdlib, startVsftpd } from '../../support/servers/ftp-servers.ts';
import { smallDisk } from '../../support/small-disk.ts';
import { codesOf, LONG_AGO, syncPair } from '../../support/sync-pair.ts';

const FILM = createHash('shake128', { outputLength: 1_500_000 }).digest().toString('latin1');
const BIG = { 'film.bin': Buffer.from(FILM, 'latin1') };
const FEW = { a: '1', b: '2', 'c/d': '3', 'c/e': '4', f: '5' };

const server = await startPyftpdlib();
const proxy = await startFtpProxy(server);
beforeEach(() => {
  proxy.rules = {};
});
afterAll(async () => {
  proxy.stop();
  await server.stop();
});

const holdsFilm = (folder: string) => Object.values(filesIn(folder)).map((text) => text === FILM);
const sizesIn = (folder: string) => readdirSync(folder).map((name) => statSync(join(folder, name)).size);

const CUT = 250_000;

/** Cuts each transfer off after CUT bytes, and gives the list of where in the film each began. */
function cutEveryTransfer(rules: FaultRules) {
  const starts: number[] = [];
  rules.data = (chunk, command, soFar) => {
    if (!command.includes('film')) return chunk;
    if (soFar === 0) starts.push(FILM.indexOf(chunk.toString('latin1', 0, 32)));
    return soFar < CUT ? chunk.subarray(0, CUT - soFar) : 'hang up';
  };
  return starts;
}

test.each(['up', 'down'] as const)('a transfer %s that keeps being cut off resumes each time', async (way) => {
  const pair = syncPair(proxy, way === 'up' ? { local: BIG } : { remote: BIG });
  const starts = cutEveryTransfer(proxy.rules);
  expect(await pair[way]()).toMatchObject({ status: 0, failed: [] });
  expect([holdsFilm(pair.local), holdsFilm(pair.remote)]).toEqual([[true], [true]]);
  expect(starts).toEqual([0, 1, 2, 3, 4, 5].map((cuts) => cuts * CUT));
});

test.each([
  ['pyftpdlib', startPyftpdlib],
  ['vsftpd', startVsftpd],
])(
  'bytes that %s stores late, after it has told how far an upload got, do not spoil it',
  async (_name, startServer) => {
    const own = await startServer();
    const front = await startFtpProxy(own);
    onTestFinished(() => Promise.all([front.stop(), own.stop()]).then());
    const { remote, up } = syncPair(front, { local: BIG });
    cutEveryTransfer(front.rules);
    front.rules.reply = (line) => {
      const late = BIG['film.bin'].subarray(CUT, CUT + 1000);
      if (line === `213 ${CUT}`) appendFileSync(join(remote, readdirSync(remote)[0]), late);
      return line;
    };
    expect([(await up()).status, holdsFilm(remote)]).toEqual([0, [true]]);
  },
);

test('a server that refuses to resume an upload gets it again from the start', async () => {
  const { remote, up } = syncPair(proxy, { local: BIG });
  const starts = cutEveryTransfer(proxy.rules);
  proxy.rules.command = (line) => {
    if (!line.startsWith('REST')) return;
    proxy.rules = {};
    return '501 Not for uploads.';
  };
  expect([(await up()).status, starts, holdsFilm(remote)]).toEqual([0, [0], [true]]);
});

test.each([
  ['up', 'SIGKILL'],
  ['down', 'SIGKILL'],
  ['down', 'SIGINT'],
] as const)('on the way %s, %s leaves the old file whole and the next run carries on', async (way, signal) => {
  const old = { 'film.bin': 'old' };
  const pair = syncPair(proxy, way === 'up' ? { local: BIG, remote: old } : { local: old, remote: BIG });
  const [target, sides] = way === 'up' ? [pair.remote, [pair.local, pair.url]] : [pair.local, [pair.url, pair.local]];
  proxy.rules.data = (chunk, _command, soFar) => (soFar > 500_000 ? 'stall' : chunk);
  const first = pair.run('sync', ...sides);
  await expect.poll(() => Math.max(...sizesIn(target))).toBeGreaterThan(500_000);
  expect(await pair[way]()).toMatchObject({ status: 2, stderr: expect.stringContaining('in use by another run') });
  first.child.kill(signal);
  expect((await first).status).toBe(signal === 'SIGINT' ? 1 : null);
  expect(filesIn(target)['film.bin']).toBe('old');

  proxy.rules = {};
  const { status, bytes } = await pair[way]();
  expect([status, holdsFilm(target), pair.trashed()]).toEqual([0, [true], ['old']]);
  expect(bytes).toBeLessThan(1_000_000);
});

test.each([
  ['drops commands that come early', { command: (_line, isEarly) => (isEarly ? 'ignore' : undefined) }],
  [
    'wants the data connection first',
    { command: (line, isEarly) => (isEarly && /^(STOR|MLSD)/.test(line) ? '425 No' : undefined) },
  ],
  [
    'hangs up after each rename',
    { reply: (line, command) => (/^RNTO/.test(command) && /^250/.test(line) ? 'hang up' : line) },
  ],
])('a server that %s gets everything', async (_name, rules) => {
  const { remote, up } = syncPair(proxy, { local: { a: '1', 'b/c': '2' }, remote: { a: 'old' } });
  proxy.rules = rules;
  expect(await up()).toMatchObject({ status: 0, uploaded: 2 });
  expect(filesIn(remote)).toEqual({ a: '1', 'b/c': '2' });
});

test.each([
  ['MDTM without offering it', ['FEAT']],
  ['only a checksum', ['MDTM']],
])('an edit that keeps the size and the listed day is noticed where the server has %s', async (_name, lacking) => {
  const own = await startPyftpdlib({ without: ['MLSD', 'MLST', ...lacking] });
  const front = await startFtpProxy(own);
  onTestFinished(() => Promise.all([front.stop(), own.stop()]).then());
  const md5 = (path: string) =>
    createHash('md5')
      .update(readFileSync(own.root + path))
      .digest('hex');
  front.rules = {
    reply: (line) => line.replace(/^211-.*/, '$&\r\n XMD5'),
    command: (line) => (line.startsWith('XMD5 ') ? `250 ${md5(line.slice(5))}` : undefined),
  };
  const { local, remote, down } = syncPair(front, { remote: { a: 'old', b: 'old' } });
  await down();
  writeFiles(remote, { a: 'new' }, new Date(LONG_AGO.getTime() + 5000));
  expect([await down(), filesIn(local)]).toMatchObject([{ downloaded: 1, unchanged: 1 }, { a: 'new' }]);
  expect(own.commands().filter((line) => /^RETR .*b$/.test(line))).toHaveLength(1);
});

test('a server that does not rename over a file has it replaced all the same', async () => {
  const { remote, up } = syncPair(proxy, { local: { a: 'new' }, remote: { a: 'older' } });
  proxy.rules.command = (line) => (/^RNTO .*\/a$/.test(line) && filesIn(remote).a ? '550 It exists.' : undefined);
  expect([(await up()).status, filesIn(remote)]).toEqual([0, { a: 'new' }]);
});

test('a file that is edited on the server during the upload is not replaced', async () => {
  const { remote, up } = syncPair(proxy, { local: { a: 'mine', b: 'mine' }, remote: { a: 'older' } });
  proxy.rules.command = (line) => void (line.startsWith('STOR') && writeFiles(remote, { b: 'theirs' }));
  proxy.rules.reply = (line, command) => {
    if (command.startsWith('RETR') && line.startsWith('226')) writeFiles(remote, { a: 'newer' });
    return line;
  };
  expect(codesOf((await up()).failed)).toEqual({ a: 'changed', b: 'changed' });
  expect(filesIn(remote)).toEqual({ a: 'newer', b: 'theirs' });
});

test('a listing that is not understood stops all deletes, and no name in it escapes the folder', async () => {
  const { home, local, remote, down } = syncPair(proxy, { remote: FEW });
  await down();
  rmSync(join(remote, 'a'));
  const lines = '?????????? ? ? b\r\n-rw-r--r-- 1 a a 1 Jan 1 2020 ../escaped\r\n';
  proxy.rules.data = (chunk) => Buffer.from(chunk.toString().replace(/.* b\r\n/, lines));
  const { status, failed } = await down('--delete');
  expect([status, failed.map(({ code }) => code)]).toEqual([1, ['bad-listing', 'deletes-refused']]);
  expect([filesIn(local), filesIn(home).escaped]).toEqual([FEW, undefined]);
});

test('what is in a folder that cannot be listed is not deleted, even by force', async () => {
  const { local, down } = syncPair(proxy, { remote: FEW });
  await down();
  proxy.rules.command = (line) => (/^CWD .*\/c$/.test(line) ? '550 Permission denied.' : undefined);
  expect(codesOf((await down('--delete', '--force')).failed)).toEqual({ c: 'refused' });
  proxy.rules.command = (line) => (/^CWD \/site/.test(line) ? '550 Permission denied.' : undefined);
  expect(await down('--delete', '--force')).toMatchObject({ status: 2, stderr: expect.stringContaining('denied') });
  expect(filesIn(local)).toEqual(FEW);
});

test('a server that stalls, sends too little or sends too much leaves the old files as they are', async () => {
  const old = { stalls: 'old', short: 'old', endless: 'old' };
  const { local, down } = syncPair(proxy, {
    local: old,
    remote: { stalls: 'newer', short: 'newer', endless: 'newer', fine: 'ok' },
  });
  proxy.rules.data = (chunk, command) => {
    if (command.endsWith('stalls')) return 'stall';
    return command.endsWith('short') ? chunk.subarray(1) : command.endsWith('endless') ? Buffer.alloc(2e6) : chunk;
  };
  const { failed } = await down('--timeout', '0.7s');
  expect(Object.keys(codesOf(failed)).sort()).toEqual(['endless', 'short', 'stalls']);
  expect(filesIn(local)).toEqual({ ...old, fine: 'ok' });
});

test('a full disk on the server is named, and the page that was there stays', async () => {
  const { remote, up } = syncPair(proxy, { local: { page: 'new page' }, remote: { page: 'old' } });
  proxy.rules.reply = (line, command) => (/^STOR/.test(command) && /^226/.test(line) ? '452 No space left.' : line);
  expect((await up()).failed).toMatchObject([{ code: 'disk-full', reason: expect.stringContaining('full') }]);
  expect(filesIn(remote)).toEqual({ page: 'old' });
});

test('with a full disk here, nothing is replaced or deleted that the trash cannot take', async () => {
  const { local, remote, url } = syncPair(server, { local: { 'film.bin': 'cut', other: '1' }, remote: BIG });
  const disk = await smallDisk('256k');
  expect((await disk.sitewake(['sync', local, url])).stdout).toMatch(/film.bin.*not replaced.*the disk is full/);
  expect(holdsFilm(remote)).toEqual([true, false]);
  expect((await disk.sitewake(['sync', url, 'copy'])).stdout).toMatch(/film.bin.*the disk is full/);
  expect(filesIn(join(disk.seen, 'copy'))).toEqual({ other: '1' });
});
