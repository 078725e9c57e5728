import { chmodSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { filesIn, writeFiles } from '../../support/folders.ts';
import { startFtpProxy } from '../../support/servers/ftp-proxy.ts';
import { startPyftpdlib } from '../../support/servers/ftp-servers.ts';
import { startProftpd, startPureFtpd } from '../../support/servers/hosting-servers.ts';
import { codesOf, LONG_AGO, syncPair } from '../../support/sync-pair.ts';

const photos = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`p${100 + n}.txt`, `${n}`]));
const modeOf = (...parts: string[]) => statSync(join(...parts)).mode & 0o777;

async function running<Server extends { stop(): unknown }>(starting: Promise<Server>) {
  const server = await starting;
  onTestFinished(async () => void (await server.stop()));
  return server;
}
const meddled = async () => running(startFtpProxy(await running(startPyftpdlib())));

test.each([17, 18, 30])('a folder of %i files is synced whole where Pure-FTPd lists 20 entries', async (count) => {
  const { local, down, both } = syncPair(await running(startPureFtpd({ limit: 20 })), { remote: photos(count) });
  expect(await down('--delete')).toMatchObject({ status: 0, downloaded: count });
  expect(await both()).toMatchObject({ status: 0, unchanged: count, deleted: 0 });
  expect(filesIn(local)).toEqual(photos(count));
});

test('a cut listing is told from a whole one in another language', async () => {
  const proxy = await running(startFtpProxy(await running(startPureFtpd({ limit: 20 }))));
  proxy.rules.reply = (line) =>
    line
      .replace(/(\d+) matches total/, 'Gesamt: $1 \xdcbereinstimmungen')
      .replace(/Output truncated to (\d+).*/, 'Nur $1');
  for (const count of [5, 30]) {
    expect(await syncPair(proxy, { remote: photos(count) }).down()).toMatchObject({ status: 0, downloaded: count });
  }
});

test('a folder too large to list fails the run, and even --force deletes only what is really gone', async () => {
  const { local, remote, down } = syncPair(await running(startPureFtpd({ limit: 10 })), {
    local: photos(80),
    remote: photos(80),
  });
  rmSync(join(remote, 'p140.txt'));
  const run = await down('--delete', '--force');
  expect([run.status, run.deleted, codesOf(run.failed)]).toEqual([1, 1, { './': 'cut-listing' }]);
  expect(filesIn(local)).toEqual(filesIn(remote));
});

test("Pure-FTPd's .ftpquota fails no run, and a name that it alters stays as it is here", async () => {
  const site = { 'notes ': 'a', 'b.txt ': 'b', ...photos(4) };
  const server = await running(startPureFtpd());
  const { local, remote, both, down } = syncPair(server, { local: site, remote: { '.ftpquota': '1 1' } });
  expect(await both()).toMatchObject({ status: 0, uploaded: 6 });
  expect(await both()).toMatchObject({ status: 0, unchanged: 6 });
  writeFiles(remote, { notes_: 'edited' });
  expect(await down('--delete')).toMatchObject({ status: 0, downloaded: 1 });
  expect(filesIn(local)).toEqual({ ...site, 'notes ': 'edited' });

  const clash = syncPair(server, { local: { 'a ': 'mine' }, remote: { a_: 'theirs' } });
  expect([codesOf((await clash.up()).failed), filesIn(clash.remote)]).toEqual([
    { 'a ': 'same-name' },
    { a_: 'theirs' },
  ]);
});

test.each([
  ['answers for', []],
  ['denies', ['<Limit ALL>', 'IgnoreHidden on', '</Limit>']],
])('what ProFTPD hides and %s is not taken for deleted', async (_name, more) => {
  const server = await running(
    startProftpd({ settings: ['<Directory />', 'HideNoAccess on', ...more, '</Directory>'] }),
  );
  chmodSync(server.root, 0o755);
  const site = { 'shut/a.txt': 'a', 'shut.txt': 'b', ...photos(6) };
  const { local, remote, both, down } = syncPair(server, { remote: { ...site, 'gone/c.txt': 'c' } });
  expect(await both()).toMatchObject({ status: 0, downloaded: 9 });
  chmodSync(join(remote, 'shut'), 0o700);
  chmodSync(join(remote, 'shut.txt'), 0o600);
  rmSync(join(remote, 'gone'), { recursive: true });
  expect(await both()).toMatchObject({ status: 0, deleted: 1 });
  expect(await down('--delete', '--force')).toMatchObject({ status: 0, deleted: 0 });
  expect(filesIn(local)).toEqual(site);
});

test('a server that keeps names in lower case renames nothing here', async () => {
  const server = await running(startPyftpdlib());
  const lowering = await running(startFtpProxy(server));
  lowering.rules.rewrite = (line) => line.replace(/(?<=\/site\w+\/).*/, (path) => path.toLowerCase());
  const site = { 'Quay.JPG': 'quay', 'Boats/Ketch.txt': 'ketch', ...photos(4) };
  const { local, remote, up, both } = syncPair(lowering, { local: site });
  await up();
  expect(await both()).toMatchObject({ status: 0, unchanged: 6, deleted: 0 });
  expect(filesIn(local)).toEqual(site);
  rmSync(join(local, 'Quay.JPG'));
  writeFiles(local, { 'Boats/Ketch.txt': 'yawl' });
  expect(await up('--delete')).toMatchObject({ status: 0, uploaded: 1, deleted: 1 });
  expect(filesIn(remote)).toEqual({ 'boats/ketch.txt': 'yawl', ...photos(4) });
});

test.each(['550 No files found.', '450 No files found'])(
  '"%s" means an empty folder, unlike a denial',
  async (reply) => {
    const proxy = await meddled();
    const { remote, up, down } = syncPair(proxy, { local: { a: '1' }, remote: {} });
    proxy.rules.command = (line) => (/^(MLSD|LIST)/.test(line) ? reply : undefined);
    expect(await down()).toMatchObject({ status: 0 });
    expect([(await up()).status, filesIn(remote)]).toEqual([0, { a: '1' }]);
    proxy.rules.command = (line) => (/^(MLSD|LIST)/.test(line) ? '550 Permission denied.' : undefined);
    expect(await down()).toMatchObject({ status: 2 });
  },
);

test.each(['550 Keine Dateien gefunden.', '450 Aucun fichier'])(
  '"%s" means an empty folder where a name that matches nothing gets the same reply',
  async (noMatch) => {
    const proxy = await running(startFtpProxy(await running(startPyftpdlib())));
    const { local, remote, down } = syncPair(proxy, { remote: { 'a.txt': 'a' } });
    mkdirSync(join(remote, 'inbox'));
    const answerForInbox = (reply: string) => {
      let folder = '';
      proxy.rules.command = (line) => {
        if (line.startsWith('CWD ')) folder = line;
        if (/^LIST [^-]/.test(line)) return noMatch;
        return /^(MLSD|LIST)/.test(line) && folder.endsWith('/inbox') ? reply : undefined;
      };
    };
    // With one connection, the last CWD is the folder being listed.
    const failures = async () => codesOf((await down('--connections', '1')).failed);
    answerForInbox(noMatch);
    expect([await failures(), readdirSync(local).sort()]).toEqual([{}, ['a.txt', 'inbox']]);
    answerForInbox('550 Zugriff verweigert.');
    expect(await failures()).toEqual({ inbox: 'refused' });
    // A server may have one reply for everything, so a folder that not everyone may read is not taken for empty.
    answerForInbox(noMatch.replace(/^450/, '550'));
    chmodSync(join(remote, 'inbox'), 0o711);
    expect(await failures()).toEqual({ inbox: 'refused' });
  },
);

test('a downloaded secret that only its owner may read stays so, and a page gets the usual mode', async () => {
  const files = { '.my.cnf': 'password=x', 'certs/site.key': 'key', '.env': 'A=1', 'index.html': 'home' };
  const { home, local, remote, down } = syncPair(await running(startPyftpdlib()), { remote: files });
  for (const name of Object.keys(files)) chmodSync(join(remote, name), name === '.env' ? 0o644 : 0o600);
  writeFiles(home, { usual: '' });
  const usual = modeOf(home, 'usual');
  expect(await down()).toMatchObject({ status: 0, downloaded: 4 });
  expect(Object.keys(files).map((name) => modeOf(local, name))).toEqual([0o600, 0o600, usual, usual]);

  chmodSync(join(local, 'index.html'), 0o400);
  writeFiles(remote, { 'index.html': 'a new home' }, LONG_AGO);
  expect(await down()).toMatchObject({ status: 0, downloaded: 1 });
  expect(modeOf(local, 'index.html')).toBe(0o400);
});

test.each(['502 Not implemented.', '550 Denied.'])(
  'a server that answers renames with "%s" gets the files',
  async (reply) => {
    const proxy = await meddled();
    proxy.rules.command = (line) => (/^RN(FR|TO)/.test(line) ? reply : undefined);
    const { remote, up, trashed } = syncPair(proxy, { local: { a: 'new', b: '2' }, remote: { a: 'older' } });
    expect([(await up()).status, filesIn(remote), trashed()]).toEqual([0, { a: 'new', b: '2' }, ['older']]);
    expect(await up()).toMatchObject({ status: 0, unchanged: 2 });
  },
);

test("IIS's junctions are listed and left", async () => {
  const proxy = await running(startFtpProxy(await running(startPyftpdlib({ without: ['MLSD', 'MLST'] }))));
  const junction = Buffer.from('03-09-19  02:05PM       <JUNCTION>     My media [D:\\media]\r\n');
  proxy.rules.data = (chunk, command) => (/^LIST/.test(command) ? Buffer.concat([chunk, junction]) : chunk);
  const run = await syncPair(proxy, { remote: { a: '1' } }).down();
  expect([run.status, run.downloaded, codesOf(run.skipped)]).toEqual([0, 1, { 'My media': 'link' }]);
});

test('only the dotfiles of web sites are uploaded, and the others count as deleted on neither side', async () => {
  const site = { 'index.html': 'home', '.htaccess': 'rules', '.well-known/security.txt': 'contact' };
  const held = { '.my.cnf': 'password=x', '.tool/login': 'x', '.tool/theme': 'dark', '.well-known/.notes': 'x' };
  const { local, remote, up, both } = syncPair(await running(startPureFtpd()), {
    local: { ...site, ...held },
    remote: { '.theirs': 'x' },
  });
  const first = await up('--delete', '--force');
  expect(Object.keys(codesOf(first.skipped)).sort()).toEqual(['.my.cnf', '.theirs', '.tool', '.well-known/.notes']);
  expect(await both('--force')).toMatchObject({ status: 0, deleted: 0, uploaded: 0, downloaded: 0 });
  expect(filesIn(remote)).toEqual({ ...site, '.theirs': 'x' });

  writeFiles(local, { 'mine.html': 'x' }, LONG_AGO);
  for (const name of ['.my.cnf', 'mine.html']) chmodSync(join(local, name), 0o600);
  expect(await up('--allow', '.my.cnf,.tool/theme')).toMatchObject({ status: 0, uploaded: 3 });
  expect([modeOf(remote, '.my.cnf'), modeOf(remote, 'mine.html')]).toEqual([0o600, 0o644]);
});
