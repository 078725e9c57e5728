import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { filesIn, writeFiles } from '../../support/folders.ts';
import { type FtpTestServer, startPyftpdlib, startVsftpd } from '../../support/servers/ftp-servers.ts';
import { startSshd } from '../../support/servers/ssh-server.ts';
import { codesOf, LONG_AGO, syncPair } from '../../support/sync-pair.ts';

const SITE = { 'index.php': 'home', '.htaccess': 'rules', 'css/a.css': 'red', 'a/b/c/deep.txt': 'deep', empty: '' };
const CLEAN = { status: 0, failed: [], stopped: false };

describe.each([
  ['pyftpdlib', () => startPyftpdlib()],
  ['vsftpd, far from UTC, with TLS and session reuse', () => startVsftpd({ tls: 'explicit', timeZone: 'NPT-5:45' })],
  [
    'a server that knows only LIST',
    () => startPyftpdlib({ without: ['MLSD', 'MLST', 'MFMT', 'MDTM', 'SIZE', 'EPSV'] }),
  ],
  ['OpenSSH', () => startSshd()],
  ['OpenSSH without a shell or an atomic rename', () => startSshd({ internalSftp: '-P posix-rename' })],
])('%s', (_name, start) => {
  let server: FtpTestServer;
  let trust: string[];
  beforeEach(async () => {
    server = await start();
    trust = server.pin ? ['--pin', server.pin] : [];
    return server.stop;
  });

  test('a tree goes up once, and an edit that keeps the size and the time goes up again', async () => {
    const { local, remote, up, trashed } = syncPair(server, { local: SITE });
    mkdirSync(join(local, 'uploads'));
    expect(await up(...trust)).toMatchObject({ ...CLEAN, uploaded: 5, bytes: 16 });
    expect(filesIn(remote)).toEqual(SITE);
    expect(existsSync(join(remote, 'uploads'))).toBe(true);
    expect(await up(...trust)).toMatchObject({ ...CLEAN, uploaded: 0, unchanged: 5 });

    writeFiles(local, { 'css/a.css': 'tan' }, LONG_AGO);
    expect(await up(...trust)).toMatchObject({ ...CLEAN, uploaded: 1, unchanged: 4 });
    expect(filesIn(remote)).toEqual(filesIn(local));
    expect(trashed()).toEqual(['red']);
  });

  test('odd names come down, and so does an edit within the same second', async () => {
    const names = [
      ' lead',
      'trail ',
      '日本語/ü [1].txt',
      '-rf',
      'a*b/{c}?',
      'x -> y',
      '100%#',
      'total 5',
      'é'.repeat(120),
    ];
    const { local, remote, down } = syncPair(server, { remote: Object.fromEntries(names.map((name) => [name, name])) });
    writeFiles(remote, { count: '1' });
    const { mtime } = statSync(join(remote, 'count'));
    expect(await down(...trust)).toMatchObject({ ...CLEAN, downloaded: names.length + 1 });
    writeFiles(remote, { count: '2' });
    expect(await down(...trust), `first written at ${mtime}`).toMatchObject({ ...CLEAN, downloaded: 1 });
    expect(filesIn(local)).toEqual(filesIn(remote));
  });

  test('both ways, edits and deletes cross over and a conflict keeps both versions', async () => {
    const { local, remote, both, trashed } = syncPair(server, { local: SITE, remote: { 'theirs ': 't', empty: '' } });
    expect(await both(...trust)).toMatchObject({ ...CLEAN, uploaded: 4, downloaded: 1, conflicts: [] });
    writeFiles(local, { 'index.php': 'mine', 'theirs ': 'edited' });
    writeFiles(remote, { 'index.php': 'ours', '.htaccess': 'other' });
    rmSync(join(remote, 'theirs '));
    rmSync(join(remote, 'a'), { recursive: true });
    rmSync(join(local, 'css/a.css'));

    const { conflicts, ...rest } = await both(...trust);
    expect(rest).toMatchObject({ ...CLEAN, deleted: 2 });
    expect(conflicts).toEqual([{ path: 'index.php', copy: expect.stringMatching(/^index\.conflict-[\d-]+\.php$/) }]);
    const expected = {
      'index.php': 'mine',
      [conflicts[0].copy]: 'ours',
      '.htaccess': 'other',
      'theirs ': 'edited',
      empty: '',
    };
    expect([filesIn(local), filesIn(remote)]).toEqual([expected, expected]);
    expect(existsSync(join(local, 'a'))).toBe(false);
    expect(trashed()).toEqual(['deep', 'red', 'rules']);
    expect(await both(...trust)).toMatchObject({ ...CLEAN, uploaded: 0, downloaded: 0, unchanged: 5 });
  });
});

describe.each([
  ['FTP', startPyftpdlib],
  ['SFTP', startSshd],
])('over %s', (protocol, start) => {
  let server: FtpTestServer;
  beforeAll(async () => {
    server = await start();
    return server.stop;
  });

  test("times and a replaced file's mode are kept, and the temporary name keeps the suffix", async () => {
    const { local, remote, up, down } = syncPair(server, {
      local: { 'run.php': 'new' },
      remote: { 'run.php': 'older' },
    });
    chmodSync(join(remote, 'run.php'), 0o750);
    const { stderr } = await up('-vv');
    expect(statSync(join(remote, 'run.php'))).toMatchObject({ mtime: LONG_AGO, mode: 0o100750 });
    expect(stderr).toMatch(
      protocol === 'FTP' ? /STOR .*\/run\.sitewake-\w+\.php$/m : /OPEN .*\/run\.sitewake-\w+\.php \(w\)/,
    );

    chmodSync(join(local, 'run.php'), 0o700);
    writeFiles(remote, { 'run.php': 'newest' }, new Date('2021-01-01'));
    await down();
    expect(statSync(join(local, 'run.php'))).toMatchObject({ mtime: new Date('2021-01-01'), mode: 0o100700, size: 6 });
  });

  test('a dry run prints the plan and changes nothing', async () => {
    const { local, remote, url, up, run } = syncPair(server, { local: SITE });
    await up();
    writeFiles(local, { 'new.txt': 'new', 'index.php': 'HOME' });
    rmSync(join(local, 'empty'));
    const { status, stdout } = await run('sync', local, url, '--delete', '--dry-run');
    expect(stdout).toMatch(/^upload +index.php\nupload +new.txt\ndelete there empty\n/);
    expect([status, filesIn(remote)]).toEqual([0, SITE]);
  });

  test('secrets and links that leave the source stay at home, unless they are named', async () => {
    const key = '-----BEGIN OPENSSH PRIVATE KEY-----\nAAAA\n';
    const secrets = {
      '.env': 'a',
      '.env.example': 'f',
      'app/.env.local': 'b',
      'WebUtil.ini': 'c',
      id_rsa: 'd',
      deploy: key,
      'tls.key': 'e',
    };
    const open = {
      'id_rsa.pub': 'g',
      'cert.pem': '-----BEGIN CERTIFICATE-----',
      'keys.html': key,
    };
    const { home, local, remote, up } = syncPair(server, { local: { ...secrets, ...open, '.git/config': 'h' } });
    writeFiles(home, { outside: 'private' });
    const links = { out: '../outside', alias: 'id_rsa.pub', loop: '.', sly: '.env', nowhere: 'gone' };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(local, name));

    const { skipped } = await up();
    expect(filesIn(remote)).toEqual({ ...open, alias: 'g' });
    expect(Object.keys(codesOf(skipped)).sort()).toEqual(
      [...Object.keys(secrets), '.git', 'loop', 'nowhere', 'out', 'sly'].sort(),
    );
    await up('--include', 'app,*.*');
    await up('--include', '.env');
    await up('--allow', 'out');
    expect(filesIn(remote)).toEqual({ ...open, alias: 'g', '.env': 'a', out: 'private' });
    expect(await up('--delete', '--force')).toMatchObject({ ...CLEAN, deleted: 0 });
  });

  test('allowing a link to a folder lets out no secret in it, and nor does a link with a harmless name', async () => {
    const { home, local, remote, up } = syncPair(server, { local: { 'tls.key': 'key' }, remote: { '.git/HEAD': 'x' } });
    writeFiles(home, { 'lib/a.php': 'code', 'lib/.env': 'secret' });
    symlinkSync('../lib', join(local, 'lib'));
    symlinkSync('tls.key', join(local, 'logo.png'));
    const { skipped } = await up('--allow', 'lib', '--delete');
    expect(codesOf(skipped)).toEqual({
      'lib/.env': 'secret',
      'logo.png': 'link',
      'tls.key': 'secret',
      '.git': 'secret',
    });
    expect(filesIn(remote)).toEqual({ '.git/HEAD': 'x', 'lib/a.php': 'code' });
    expect(await up('--allow', 'lib,lib/*')).toMatchObject({ uploaded: 1 });
  });

  test('a first run compares large files of one size and time by their content', async () => {
    const [ours, theirs] = ['a', 'b'].map((letter) => ({ film: Buffer.alloc(9e6, letter) }));
    expect(await syncPair(server, { local: ours, remote: theirs }).up()).toMatchObject({ uploaded: 1, trashed: 1 });
  });

  test('restoring a file by its path leaves its namesakes alone', async () => {
    const { local, down, run } = syncPair(server, {
      local: { 'index.html': 'old', 'blog/index.html': 'old' },
      remote: { 'index.html': 'newer', 'blog/index.html': 'newer' },
    });
    await down();
    await run('trash', 'restore', 'index.html');
    expect(filesIn(local)).toEqual({ 'index.html': 'old', 'blog/index.html': 'newer' });
    await run('trash', 'restore', join(local, 'blog'));
    expect(filesIn(local)).toEqual({ 'index.html': 'old', 'blog/index.html': 'old' });
  });

  test('nothing is written through a local link, and a loop on the server is left alone', async () => {
    const { home, local, remote, down, up } = syncPair(server, {
      local: {},
      remote: { 'shared/x': 'x', 'real/y': 'y' },
    });
    mkdirSync(join(home, 'elsewhere'));
    symlinkSync('../elsewhere', join(local, 'shared'));
    symlinkSync('..', join(remote, 'real/loop'));
    expect(codesOf((await down()).skipped)).toEqual({ shared: 'link', 'real/loop': 'link' });
    expect([filesIn(join(home, 'elsewhere')), filesIn(local)]).toEqual([{}, { 'real/y': 'y' }]);
    rmSync(join(remote, 'real/loop'));
    symlinkSync('real', join(remote, 'latest'));
    const outside = syncPair(server, { remote: { z: 'outside' } }).remote;
    symlinkSync(outside, join(remote, 'away'));
    await up('--delete', '--force');
    expect(filesIn(remote)).toMatchObject({ 'real/y': 'y' });
    expect(filesIn(outside)).toEqual({ z: 'outside' });
  });

  test('what a filter leaves out is neither copied nor deleted', async () => {
    const { local, remote, up } = syncPair(server, {
      local: { a: '1', b: '2', 'x.log': '3', 'tmp/y': '4', big: '123456' },
    });
    await up();
    for (const name of ['x.log', 'tmp', 'big']) rmSync(join(local, name), { recursive: true });
    writeFiles(local, { 'new.log': '5', huge: '1234567' });
    const { skipped } = await up('--delete', '--force', '--exclude', '*.log,tmp/', '--max-size', '5');
    expect(Object.keys(filesIn(remote))).toEqual(['a', 'b', 'big', 'tmp/y', 'x.log']);
    expect(codesOf(skipped)).toEqual({ big: 'too-large', huge: 'too-large' });
  });

  test("--delete leaves visitors' uploads, and keeps in the trash only what exists nowhere else", async () => {
    const { local, remote, up, run, trashed } = syncPair(server, { local: SITE });
    await up();
    writeFiles(remote, { 'uploads/cat.jpg': 'cat' });
    rmSync(join(local, 'a'), { recursive: true });
    renameSync(join(local, 'index.php'), join(local, 'home.php'));
    const result = await up('--delete');
    expect([result.status, result.deleted, codesOf(result.skipped)]).toEqual([0, 2, { 'uploads/cat.jpg': 'stranger' }]);
    expect([existsSync(join(remote, 'a')), trashed()]).toEqual([false, ['deep']]);

    await up('--delete', '--force');
    expect([filesIn(remote), existsSync(join(remote, 'uploads'))]).toEqual([filesIn(local), false]);
    expect((await run('trash')).stdout).toMatch(
      /deleted +3 B +uploads\/cat.jpg\n.*\n +deleted +4 B +a\/b\/c\/deep.txt/,
    );
    expect((await run('trash', 'restore', 'cat.jpg')).status).toBe(0);
    expect(filesIn(local)['uploads/cat.jpg']).toBe('cat');
  });

  test('deletes are refused when most files would go, or the source is empty or missing', async () => {
    const { local, remote, url, sync, up, both, trashed } = syncPair(server, { local: { a: '1', b: '2', c: '3' } });
    const refusal = (reason: RegExp) => ({
      status: 1,
      deleted: 0,
      failed: [{ reason: expect.stringMatching(reason) }],
    });
    await up();
    for (const name of 'ab') rmSync(join(local, name));
    expect(await up('--delete')).toMatchObject(refusal(/More than half .*2 of 3.*--force/));
    rmSync(join(local, 'c'));
    expect(await up('--delete')).toMatchObject(refusal(/is empty/));
    rmSync(local, { recursive: true });
    expect(await up('--delete')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no such file or folder'),
    });
    expect(await both()).toMatchObject(refusal(/is missing/));
    expect([existsSync(local), filesIn(remote)]).toEqual([false, { a: '1', b: '2', c: '3' }]);
    expect((await sync(`${local}-typo`, url, '--delete', '--force')).status).toBe(2);
    expect(await up('--delete', '--force')).toMatchObject({ ...CLEAN, deleted: 3 });
    expect([existsSync(local), trashed()]).toEqual([false, ['1', '2', '3']]);
  });

  test('a file can become a folder and a folder a file', async () => {
    const { local, remote, up } = syncPair(server, { local: { ...SITE, x: '1', 'y/z': '2' } });
    await up();
    for (const name of 'xy') rmSync(join(local, name), { recursive: true });
    writeFiles(local, { 'x/z': '3', 'x/w/v': '5', y: '4' });
    expect(codesOf((await up()).failed)).toEqual({ x: 'in-the-way', y: 'in-the-way' });
    expect(await up('--delete')).toMatchObject(CLEAN);
    expect(filesIn(remote)).toEqual(filesIn(local));
  });

  test('a single file can be the source, and may get a new name', async () => {
    const { home, local, remote, url, sync } = syncPair(server, { local: { '.env': 'a', 'b.txt': 'b' } });
    await sync(join(local, '.env'), `${url}/deep/er`);
    await sync(join(local, 'b.txt'), `${url}/c.txt`);
    expect(filesIn(remote)).toEqual({ 'deep/er/.env': 'a', 'c.txt': 'b' });
    await sync(`${url}/c.txt`, join(home, 'got'));
    await sync(`${url}/c.txt`, join(home, 'got/d.txt'));
    expect(filesIn(join(home, 'got'))).toEqual({ 'c.txt': 'b', 'd.txt': 'b' });
    expect(await sync(`${url}/typo`, join(home, 'none'))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('typo'),
    });
    expect(existsSync(join(home, 'none'))).toBe(false);
  });
});
