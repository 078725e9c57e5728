import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { filesIn, writeFiles } from '../../support/folders.ts';
import { startPyftpdlib } from '../../support/servers/ftp-servers.ts';
import { codesOf, syncPair } from '../../support/sync-pair.ts';

const FORMATS = join(import.meta.dirname, '../../fixtures/formats');
const DATA = '.local/share/sitewake';

const server = await startPyftpdlib();
afterAll(() => server.stop());

test('the state of version 1 opens, a newer one is refused, and a damaged one deletes nothing', async () => {
  const { home, remote, up } = syncPair(server, { local: { 'index.html': 'home' }, remote: { 'news/old.txt': 'old' } });
  await up();
  const state = join(home, DATA, 'sync', Object.keys(filesIn(join(home, DATA, 'sync')))[0]);
  const fixture = readFileSync(join(FORMATS, 'sync-state-1.json'), 'utf8');

  const newer = fixture.replace('"version":1', '"version":99');
  writeFileSync(state, newer);
  expect(await up('--delete')).toMatchObject({ status: 2, stderr: expect.stringContaining('newer Sitewake') });
  expect(readFileSync(state, 'utf8')).toBe(newer);
  writeFileSync(state, fixture.slice(0, 90));
  expect(await up('--delete')).toMatchObject({ deleted: 0, uploaded: 0, stderr: expect.stringContaining('damaged') });
  writeFileSync(state, fixture);
  expect(await up('--delete')).toMatchObject({ deleted: 1, unchanged: 1 });
  expect(filesIn(remote)).toEqual({ 'index.html': 'home' });
});

test('a state of version 1 that has travelled opens, and tells what to delete', async () => {
  const { home, remote, up } = syncPair(server, { local: { 'index.html': 'home' }, remote: { 'news/old.txt': 'old' } });
  const state = join(home, 'state.json');
  await up('--state', state);
  // The digest of the address holds the server's port.
  const { between } = JSON.parse(readFileSync(state, 'utf8'));
  const fixture = JSON.parse(readFileSync(join(FORMATS, 'sync-portable-1.json'), 'utf8'));
  writeFileSync(state, JSON.stringify({ ...fixture, between }));
  expect(await up('--state', state, '--delete')).toMatchObject({ status: 0, deleted: 1, unchanged: 1 });
  expect(filesIn(remote)).toEqual({ 'index.html': 'home' });
});

test('a state and a trash that the first release wrote carry on, without its secrets', async () => {
  const site = {
    'index.html': 'home',
    'a/b.txt': 'b',
    '.theme/x': 'dark',
    '.my.cnf': 'password=x',
    '.toolrc': 'size=1',
  };
  const { home, local, remote, both, run } = syncPair(server, { local: site, remote: site });
  await both();
  const state = join(home, DATA, 'sync', Object.keys(filesIn(join(home, DATA, 'sync')))[0]);
  cpSync(join(FORMATS, 'sync-first-release/state.json'), state);

  const before = server.commands().length;
  expect(await both()).toMatchObject({ status: 0, unchanged: 4, deleted: 0 });
  expect(
    server
      .commands()
      .slice(before)
      .filter((line) => /RETR|STOR|DELE/.test(line)),
  ).toEqual([]);

  writeFiles(local, { '.theme/x': 'light', '.theme/new': 'x', '.toolrc': 'token = abc' });
  rmSync(join(local, '.my.cnf'));
  const { skipped } = await both();
  expect(Object.keys(codesOf(skipped)).sort()).toEqual(['.my.cnf', '.theme/new', '.toolrc']);
  expect(filesIn(remote)).toEqual({ ...site, '.theme/x': 'light' });

  cpSync(join(FORMATS, 'sync-first-release/trash'), join(home, DATA, 'trash'), { recursive: true });
  await run('trash', 'restore', 'old.txt', '--to', join(home, 'recovered'));
  expect(filesIn(join(home, 'recovered'))).toEqual({ 'old.txt': 'old news' });
});

test('the trash of version 1 restores, and restoring keeps what it replaces', async () => {
  const { home, local, run, trashed } = syncPair(server, { local: { 'news/old.txt': 'fresh' } });
  cpSync(join(FORMATS, 'trash-1'), join(home, DATA, 'trash'), { recursive: true });
  expect(JSON.parse((await run('trash', '--json')).stdout).runs).toMatchObject([
    { files: [{ path: 'news/old.txt', fate: 'deleted' }] },
  ]);
  expect((await run('trash', 'restore', 'nothing')).status).toBe(2);
  expect((await run('trash', 'restore', '--run', '20270101-030000', '--to', local)).status).toBe(0);
  expect(filesIn(local)).toEqual({ 'news/old.txt': 'old news\n' });
  expect(trashed()).toContain('fresh');
});

test('the trash lets go of runs that are too old or too much, but not of a newer version', async () => {
  const { home, down, trashed } = syncPair(server, { local: { a: 'today' }, remote: { a: 'new' } });
  const runs = { old: [31, 1, 1], recent: [29, 1, 1], huge: [2, 3e9, 1], young: [0.5, 3e9, 1], future: [99, 1, 2] };
  for (const [name, [days, bytes, version]] of Object.entries(runs)) {
    const about = {
      format: 'sitewake-trash',
      version,
      origin: name,
      folder: '/',
      time: Date.now() - days * 864e5,
      bytes,
    };
    writeFiles(join(home, DATA, 'trash', name), { 'about.json': JSON.stringify(about), 'deleted/file': name });
  }
  await down();
  expect(trashed()).toEqual(['future', 'recent', 'today', 'young']);
});
