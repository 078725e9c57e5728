import { existsSync, readFileSync } from 'node:fs';
import '../../support/temporary-home.ts';
import { rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { withRemote } from '../../../native-host/remote/connect.ts';
import { fetchFtpFile } from '../../../native-host/remote/read-file.ts';
import { testConnection } from '../../../native-host/remote/test-connection.ts';
import { parseServerAddress } from '../../../shared/job/server-address.ts';
import { filesIn, writeFiles } from '../../support/folders.ts';
import { type FtpTestServer, startPyftpdlib } from '../../support/servers/ftp-servers.ts';
import { startSshd } from '../../support/servers/ssh-server.ts';
import { syncJob } from '../../support/sync-job.ts';
import { codesOf, syncPair } from '../../support/sync-pair.ts';

let server: FtpTestServer;
beforeAll(async () => {
  server = await startPyftpdlib({ files: { 'pub/news.txt': 'news' } });
});
afterAll(() => server.stop());

describe.each([
  ['FTP', startPyftpdlib],
  ['SFTP', startSshd],
])('over %s', (_protocol, start) => {
  let server: FtpTestServer;
  beforeAll(async () => {
    server = await start();
    server.setUp?.(homedir());
    return server.stop;
  });

  test('DOS wildcards take any letter case, stay at the top without a tree, and may rename', async () => {
    const pair = syncPair(server, {
      local: { 'a.zip': '1', 'B.ZIP': '2', 'c.txt': '3', 'sub/d.zip': '4' },
      remote: { 'into/x': '5' },
    });
    const upload = { direction: 'upload', patterns: 'dos', recursive: false } as const;
    await syncJob(pair, { ...upload, include: ['*.Zip'], rename: '*.old' });
    await syncJob(pair, { ...upload, include: ['C.TXT'], rename: 'into' });
    expect(filesIn(pair.remote)).toEqual({ 'a.old': '1', 'B.old': '2', 'into/c.txt': '3', 'into/x': '5' });
    expect(codesOf((await syncJob(pair, { ...upload, include: ['typo.txt'] })).failed)).toEqual({
      'typo.txt': 'not-found',
    });
    await expect(syncJob(pair, { ...upload, include: ['*.zip'], rename: 'one' })).rejects.toThrow(
      'Both B.ZIP and a.zip',
    );
  });

  test('a file is overwritten never, when it has changed, or always', async () => {
    const pair = syncPair(server, { local: { a: 'new' }, remote: { a: 'old' } });
    const uploads = async (overwrite) => (await syncJob(pair, { direction: 'upload', overwrite })).uploaded;
    expect([await uploads('never'), filesIn(pair.remote)]).toEqual([0, { a: 'old' }]);
    expect([await uploads('changed'), await uploads('changed'), await uploads('always')]).toEqual([1, 0, 1]);
  });

  test('each side leads for its own pattern, and deletes only what both once had', async () => {
    const pair = syncPair(server, {
      local: { 'a.zip': 'mine', 'b.zip': '1', 'a.arj': 'mine', 'x.txt': '2' },
      remote: { 'a.zip': 'theirs', 'a.arj': 'theirs', 'guest.zip': '3' },
    });
    const job = { direction: 'both', patterns: 'dos', leading: { local: '*.ZIP', remote: '*.ARJ' } } as const;
    await syncJob(pair, job);
    rmSync(join(pair.local, 'b.zip'));
    await syncJob(pair, job, { confirm: async () => true });
    expect(filesIn(pair.local)).toEqual({ 'a.zip': 'mine', 'a.arj': 'theirs', 'x.txt': '2' });
    expect(filesIn(pair.remote)).toEqual({ 'a.zip': 'mine', 'a.arj': 'theirs', 'guest.zip': '3' });
  });

  test('confirming lets refused deletes through', async () => {
    const pair = syncPair(server, { local: { a: '1', b: '2', c: '3' } });
    const job = { direction: 'upload', delete: true } as const;
    await syncJob(pair, job);
    for (const name of 'ab') rmSync(join(pair.local, name));
    writeFiles(pair.local, { d: '4' });
    const confirm = vi.fn(async (_question) => true);
    await syncJob(pair, job, { confirm });
    expect(confirm.mock.calls).toEqual([
      [expect.stringMatching(/a\n +b\nMore than half.*Delete 2 files from the server/)],
    ]);
    expect(filesIn(pair.remote)).toEqual({ c: '3', d: '4' });
  });

  test.each(['local', 'remote'] as const)(
    'a %s semaphore is obeyed, removed on a stop and reclaimed after a crash',
    async (side) => {
      const pair = syncPair(server, side === 'local' ? { remote: { a: '1' } } : { local: { a: '1' } });
      const job = {
        direction: side === 'local' ? 'download' : 'upload',
        semaphore: { name: 'hub.bsy', side },
      } as const;
      const stopping = new AbortController();
      let ours = '';
      const emit = () => {
        // This one file alone, since others are being renamed meanwhile.
        const semaphore = join(pair[side], 'hub.bsy');
        if (!ours && existsSync(semaphore)) ours = readFileSync(semaphore, 'latin1');
        if (ours) stopping.abort();
      };
      expect(await syncJob(pair, job, { signal: stopping.signal, emit })).toMatchObject({ stopped: true });
      expect(filesIn(pair[side])).toEqual({});

      writeFiles(pair[side], { 'hub.bsy': '' });
      expect(codesOf((await syncJob(pair, job)).skipped)).toEqual({ 'hub.bsy': 'semaphore' });
      expect(filesIn(pair[side])).toEqual({ 'hub.bsy': '' });
      writeFiles(pair[side], { 'hub.bsy': ours.replace(/\d+\n$/, '99999999\n') });
      await syncJob(pair, job);
      expect(filesIn(pair[side])).toEqual({ a: '1' });
    },
  );
});

test('a password goes in clear beyond loopback only when the user says so', async () => {
  // Logging in alone opens no data connection, so nothing is sent to the address that the socket claims.
  const claim = vi.spyOn(Socket.prototype, '_getpeername').mockReturnValue({ address: 'far.away' });
  onTestFinished(() => claim.mockRestore());
  const logIn = (changes: object) =>
    withRemote({ ...parseServerAddress(server.url()).server, ...changes }, {}, async () => 'in');
  await expect(logIn({ password: 'never sent' })).rejects.toMatchObject({ code: 'clear-password' });
  expect(server.commands()).not.toContain('PASS never sent');
  expect([await logIn({ tls: 'off' }), await logIn({ user: undefined, password: undefined })]).toEqual(['in', 'in']);
});

test('a connection can be tested and one file fetched', async () => {
  const address = parseServerAddress(server.url()).server;
  expect(await testConnection(address, 'pub')).toEqual({ encrypted: false, folder: '/pub', entries: 1, warnings: [] });
  expect((await testConnection(address, 'new')).entries).toBeUndefined();
  await expect(testConnection({ ...address, password: 'no' }, '')).rejects.toMatchObject({ code: 'bad-password' });
  expect(String(await fetchFtpFile(server.url('pub/news.txt')))).toBe('news');
  await expect(fetchFtpFile(server.url('pub/olds.txt'))).rejects.toMatchObject({ code: 'not-found' });
});
