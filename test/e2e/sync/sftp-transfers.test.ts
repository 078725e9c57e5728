import { createHash } from 'node:crypto';
import { chmodSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { isTemporary } from '../../../native-host/sync/state/temporary-name.ts';
import { filesIn, writeFiles } from '../../support/folders.ts';
import { startSshProxy } from '../../support/servers/ssh-proxy.ts';
import { startSshd } from '../../support/servers/ssh-server.ts';
import { codesOf, syncPair } from '../../support/sync-pair.ts';

const noise = (seed: string, outputLength: number) => createHash('shake128', { outputLength }).update(seed).digest();
const BIG = { 'film.bin': noise('film', 3_000_000) };
const digestsIn = (folder: string) =>
  Object.fromEntries(
    Object.entries(filesIn(folder)).map(([name, text]) => [name, createHash('md5').update(text).digest('hex')]),
  );

const server = await startSshd({ internalSftp: '-u 022' });
const proxy = await startSshProxy(server);
beforeEach(() => {
  Object.assign(proxy, { rules: {}, connections: 0 });
});
afterAll(async () => {
  proxy.stop();
  await server.stop();
});

test('new files keep their modes and times both ways, and a replaced one is never missing', async () => {
  const modes = { 'run.cgi': 0o755, 'notes.txt': 0o600, 'page.html': 0o644 };
  const { local, remote, url, home, up, sync } = syncPair(server, {
    local: Object.fromEntries(Object.keys(modes).map((name) => [name, name])),
  });
  for (const [name, mode] of Object.entries(modes)) chmodSync(join(local, name), mode);
  const factsIn = (folder: string) =>
    Object.keys(modes)
      .map((name) => statSync(join(folder, name)))
      .map(({ mode, mtime }) => [mode, mtime]);
  await up();
  await sync(url, join(home, 'back'));
  expect([factsIn(remote), factsIn(join(home, 'back'))]).toEqual([factsIn(local), factsIn(local)]);
  writeFiles(local, { 'page.html': 'new' });
  expect((await up('-vv')).stderr.match(/^S (RENAME|REMOVE).*/gm)).toEqual([
    expect.stringMatching(/RENAME .*sitewake-.* .*\/page\.html$/),
  ]);
});

test('a thousand files travel on one connection, many requests at a time', async () => {
  const files = Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`page-${index}`, `${index}`]));
  const { local, down } = syncPair(proxy, { remote: files });
  const { status, stderr } = await down('-vv');
  expect([status, filesIn(local), proxy.connections]).toEqual([0, files, 1]);
  expect(stderr.slice(0, stderr.indexOf('Downloaded')).match(/^S OPEN /gm).length).toBeGreaterThan(100);
});

test.each(['up', 'down'] as const)('a transfer %s that keeps being cut off resumes each time', async (way) => {
  const pair = syncPair(proxy, way === 'up' ? { local: BIG } : { remote: BIG });
  proxy.rules[way] = (soFar) => soFar > 500_000 && 'hang up';
  expect(await pair[way]()).toMatchObject({ status: 0, failed: [] });
  expect(digestsIn(pair.remote)).toEqual(digestsIn(pair.local));
  expect(proxy.connections).toBeGreaterThan(4);
});

test.each(['up', 'down'] as const)(
  'killed at random points on the way %s, it leaves whole files and carries on',
  async (way) => {
    const version = (seed: string, size: number) => ({
      ...Object.fromEntries(['a', 'b/c', 'b/d'].map((name) => [name, noise(seed + name, 40_000)])),
      film: noise(seed, size),
    });
    const [old, fresh] = [version('old', 10), version('new', 3_000_000)];
    const pair = syncPair(proxy, way === 'up' ? { local: fresh, remote: old } : { local: old, remote: fresh });
    const [source, target] = way === 'up' ? [pair.local, pair.remote] : [pair.remote, pair.local];
    const [before, after] = [digestsIn(target), digestsIn(source)];

    for (const limit of fc.sample(fc.noBias(fc.integer({ min: 1000, max: 700_000 })), 3).concat(700_000)) {
      const running = pair.run('sync', ...(way === 'up' ? [pair.local, pair.url] : [pair.url, pair.local]));
      proxy.rules[way] = (soFar) => soFar > limit && running.child.kill('SIGKILL') && 'stall';
      expect((await running).status).toBe(null);
      await expect.poll(proxy.isIdle, { interval: 5 }).toBe(true);
      const now = Object.entries(digestsIn(target)).filter(([name]) => !isTemporary(name));
      expect(now.filter(([name, digest]) => digest === before[name] || digest === after[name])).toHaveLength(4);
    }
    proxy.rules = {};
    const kept =
      readdirSync(target)
        .filter((name) => /^film.sitewake/.test(name))
        .map((name) => statSync(join(target, name)).size)[0] ?? 0;
    const { status, bytes } = await pair[way]();
    expect([status, digestsIn(target)]).toEqual([0, after]);
    expect(bytes).toBeLessThanOrEqual(3_120_000 - (kept > 65_536 ? kept : 0));
    expect(pair.trashed()).toEqual(expect.arrayContaining(Object.values(old).map((bytes) => bytes.toString('latin1'))));
  },
);

test('transfers go on over one connection while the server keeps renewing its keys', async () => {
  const renewing = await startSshd({ internalSftp: '', settings: ['RekeyLimit 256K'] });
  onTestFinished(renewing.stop);
  const { local, url, home, up, sync } = syncPair(renewing, { local: BIG });
  await up();
  await sync(url, join(home, 'back'));
  expect(digestsIn(join(home, 'back'))).toEqual(digestsIn(local));
  expect(renewing.log().match(/Accepted publickey/g)).toHaveLength(2);
});

test('a server that falls silent is left for a new connection', async () => {
  const { local, remote, down } = syncPair(proxy, { remote: BIG });
  proxy.rules.down = (soFar) => proxy.connections === 1 && soFar > 1_000_000 && 'stall';
  expect(await down('--timeout', '1s')).toMatchObject({ status: 0, bytes: 3_000_000 });
  expect(digestsIn(local)).toEqual(digestsIn(remote));
});

test('what cannot be read or named is reported, and never taken for deleted', async () => {
  const { local, remote, down } = syncPair(server, {
    remote: { 'shut/a': '1', 'blind/b': '2', c: '3', d: '4', 'line\nbreak': '5' },
  });
  await down();
  const modes = { shut: 0o000, blind: 0o400, c: 0o000 };
  writeFiles(remote, { c: 'newer' });
  for (const [name, mode] of Object.entries(modes)) chmodSync(join(remote, name), mode);
  onTestFinished(() => {
    for (const name of Object.keys(modes)) chmodSync(join(remote, name), 0o700);
  });
  const latin1 = Buffer.from(join(remote, 'caf\xe9'), 'latin1');
  writeFileSync(latin1, '6');
  onTestFinished(() => rmSync(latin1));
  const { status, failed } = await down('--delete', '--force');
  expect([status, codesOf(failed)]).toMatchObject([1, { shut: 'refused', c: 'refused', 'caf\ufffd': 'bad-name' }]);
  expect(filesIn(local)).toEqual({ 'shut/a': '1', 'blind/b': '2', c: '3', d: '4', 'line\nbreak': '5' });
});

test('a full disk on the server is named, and keeps neither our temporary file nor us from the rest', async () => {
  const small = await startSshd({ diskSize: '1m' });
  onTestFinished(small.stop);
  const { local, home, url, up, sync } = syncPair(small, { local: { 'film.bin': 'old' } });
  await up();
  writeFiles(local, BIG);
  expect((await up()).failed).toMatchObject([{ code: 'disk-full', reason: expect.stringContaining('may be full') }]);
  writeFiles(local, { 'film.bin': 'old', next: Buffer.alloc(900_000) });
  expect(await up()).toMatchObject({ status: 0, uploaded: 1 });
  await sync(url, join(home, 'back'));
  expect(digestsIn(join(home, 'back'))).toEqual(digestsIn(local));
});
