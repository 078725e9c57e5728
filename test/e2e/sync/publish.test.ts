import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { filesIn, writeFiles } from '../../support/folders.ts';
import { scratch } from '../../support/scratch.ts';
import { startFtpProxy } from '../../support/servers/ftp-proxy.ts';
import { startPyftpdlib } from '../../support/servers/ftp-servers.ts';
import { startSshd } from '../../support/servers/ssh-server.ts';
import { codesOf, syncPair } from '../../support/sync-pair.ts';

const sshd = await startSshd();
const ftp = await startPyftpdlib();
const proxy = await startFtpProxy(ftp);
beforeEach(() => {
  proxy.rules = {};
});
afterAll(async () => {
  proxy.stop();
  await Promise.all([ftp.stop(), sshd.stop()]);
});

/** A download, in the conversation with the server. */
const READS = /S RETR .*|S OPEN .* \(r\)/g;
const OLD = { 'index.html': 'old', 'about.html': 'old', 'app-1.js': 'old', 'logo.png': 'logo', 'robots.txt': '' };
const NEW = { 'index.html': 'newer', 'news/a.html': 'a', 'sitemap.xml': 'map', 'app-2.js': 'new', 'css/a.css': 'a' };

describe.each([
  { protocol: 'FTP', server: ftp },
  { protocol: 'SFTP', server: sshd },
])('over $protocol', ({ server }) => {
  test('what pages need goes live first, then new pages, then those that lead to them, and deletes come last', async () => {
    const { local, remote, url, up, run } = syncPair(server, { local: OLD });
    await up();
    rmSync(join(local, 'app-1.js'));
    writeFiles(local, { ...NEW, 'film.bin': Buffer.alloc(3e6) });
    const { stderr } = await run('sync', local, url, '--delete', '-v');
    const order = [...stderr.matchAll(/(?:Uploaded|Deleted) (\S+)/g)].map(([, path]) => path);
    expect([order.slice(0, 3).sort(), order[3], order.slice(4, 6).sort(), order.slice(6)]).toEqual([
      ['app-2.js', 'css/a.css', 'film.bin'],
      'news/a.html',
      ['index.html', 'sitemap.xml'],
      ['app-1.js'],
    ]);
    expect(filesIn(remote)).toEqual(filesIn(local));
  });

  test('when a file cannot go up, no page goes live and nothing is deleted, until it is left out', async () => {
    const { local, remote, up } = syncPair(server, { local: OLD });
    await up();
    rmSync(join(local, 'app-1.js'));
    writeFiles(local, NEW);
    writeFiles(remote, { css: 'a file where a folder must go' });
    const result = await up('--delete');
    expect([result.status, codesOf(result.failed), codesOf(result.skipped)]).toEqual([
      1,
      { css: 'in-the-way' },
      {
        css: 'stranger',
        'index.html': 'waiting',
        'news/a.html': 'waiting',
        'sitemap.xml': 'waiting',
        'app-1.js': 'waiting',
      },
    ]);
    expect(filesIn(remote)).toEqual({ ...OLD, 'app-2.js': 'new', css: expect.any(String) });
    expect(await up('--delete', '--exclude', 'css')).toMatchObject({ status: 0, uploaded: 3, deleted: 1 });
  });

  test('with --state, a fresh checkout elsewhere downloads nothing and deletes only what it removed', async () => {
    const { remote, url } = syncPair(server, {});
    let cache: Buffer;
    async function deploy(files, ...options: string[]) {
      const home = scratch();
      server.setUp?.(home);
      const site = join(home, 'checkout/public');
      writeFiles(site, {
        ...files,
        '.sitewakeignore': '*.map',
        'app.js.map': 'x',
        ...(cache && { 'state.json': cache }),
      });
      const state = join(site, 'state.json');
      const args = ['sync', site, url, '--delete', '--no-trash', '--state', state, '--json', '-vv', ...options];
      const { status, stdout, stderr } = await sitewake(args, { home });
      cache = readFileSync(state);
      for (const secret of [home, '127.0.0.1', 'alice', 'opensesame']) expect(`${cache}`).not.toContain(secret);
      return { status, reads: stderr.match(READS) ?? [], ...JSON.parse(stdout) };
    }
    const site = { ...OLD, 'film.bin': Buffer.alloc(9e6) };
    expect(await deploy(site)).toMatchObject({ status: 0, uploaded: 6 });
    expect(await deploy(site)).toMatchObject({ status: 0, unchanged: 6, uploaded: 0, reads: [] });

    writeFiles(remote, { 'uploads/cat.jpg': 'cat' });
    const { 'about.html': _removed, ...next } = { ...site, 'index.html': 'new' };
    expect(await deploy(next, '--allow', '*')).toMatchObject({ status: 0, uploaded: 1, deleted: 1, reads: [] });
    expect(Object.keys(filesIn(remote)).sort()).toEqual([...Object.keys(next), 'uploads/cat.jpg'].sort());

    cache = undefined;
    const { 'film.bin': _film, ...small } = next;
    const lost = await deploy(small);
    expect(lost).toMatchObject({ status: 1, deleted: 0, failed: [{ item: '2 files left', code: 'no-state' }] });
    expect([lost.failed[0].reason, lost.reads.length > 0]).toEqual([expect.stringContaining('--state'), true]);
  });

  test('.sitewakeignore, --exclude-from and --exclude hold together, and the last rule wins', async () => {
    const names = ['a.log', 'keep.log', 'drafts/a', 'docs/a.psd', 'docs/logo.psd', 'docs/a.tmp', 'b.tmp'];
    const { home, local, remote, up, down } = syncPair(server, {
      local: {
        ...Object.fromEntries(names.map((name) => [name, name])),
        '.sitewakeignore': '\ufeff# Ours\r\n/drafts/ \r\n*.psd',
        'docs/.sitewakeignore': '*.tmp',
      },
      remote: { 'drafts/theirs': 'x', '.sitewakeignore': 'theirs' },
    });
    writeFiles(home, { list: '!logo.psd\n' });
    const options = ['--exclude', '*.log,!keep.log', '--exclude-from', join(home, 'list'), '--delete', '--force'];
    expect(await up(...options)).toMatchObject({ status: 0, skipped: [], deleted: 0 });
    expect(Object.keys(filesIn(remote))).toEqual([
      '.sitewakeignore',
      'b.tmp',
      'docs/logo.psd',
      'drafts/theirs',
      'keep.log',
    ]);
    expect(await down(...options)).toMatchObject({ status: 0, downloaded: 0, deleted: 0 });
    expect(existsSync(join(local, 'docs/.sitewakeignore'))).toBe(true);
    expect(await up('--exclude-from', 'typo')).toMatchObject({ status: 2, stderr: expect.stringContaining('typo') });
  });
});

test('a page that appears on the server while ours waits for its turn is not replaced', async () => {
  const site = { 'app.js': 'script', 'news.html': 'news', 'index.html': 'ours' };
  const { remote, up } = syncPair(proxy, { local: site, remote: { other: '' } });
  proxy.rules.command = (line) => {
    if (/^RNTO .*news.html/.test(line)) writeFiles(remote, { 'index.html': 'theirs' });
    return undefined;
  };
  expect(codesOf((await up()).failed)).toEqual({ 'index.html': 'changed' });
  expect(filesIn(remote)).toEqual({ ...site, other: '', 'index.html': 'theirs' });
});

test('a refused script holds back pages and deletes even with --force, and leaves no temporary file', async () => {
  const { local, remote, up } = syncPair(proxy, { local: OLD });
  await up();
  rmSync(join(local, 'app-1.js'));
  writeFiles(local, NEW);
  proxy.rules.command = (line) => (/^STOR .*app-2/.test(line) ? '550 Permission denied.' : undefined);
  const { status, skipped } = await up('--delete', '--force');
  expect([status, skipped[0].reason]).toEqual([1, expect.stringContaining('waits for app-2.js')]);
  expect(filesIn(remote)).toEqual({ ...OLD, 'css/a.css': 'a' });
  proxy.rules = {};
  expect(await up('--delete')).toMatchObject({ status: 0, uploaded: 4, deleted: 1 });
});

test('--state refuses a file that is something else or of another target, and no later run publishes it', async () => {
  const { home, local, remote, url, up, sync } = syncPair(ftp, { local: { 'index.html': 'home' } });
  const refusal = (text: string) => ({ status: 2, stderr: expect.stringContaining(text) });
  expect(await up('--state', join(local, 'index.html'))).toMatchObject(refusal('would be lost'));
  expect(await up('--state', home)).toMatchObject(refusal('is a folder'));
  const state = join(local, 'state.json');
  writeFileSync(state, '');
  expect(await up('--state', state)).toMatchObject({ status: 0, uploaded: 1 });
  expect(await sync(local, `${url}/staging`, '--state', state)).toMatchObject(refusal('another server'));
  expect(codesOf((await up()).skipped)).toEqual({ 'state.json': 'secret' });
  expect(filesIn(remote)).toEqual({ 'index.html': 'home' });
});
