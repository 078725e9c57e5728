import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { inTerminal, sitewake } from '../../support/command.ts';
import { filesIn, writeFiles } from '../../support/folders.ts';
import { scratch } from '../../support/scratch.ts';
import { type FtpOptions, freePort, startPyftpdlib, startVsftpd } from '../../support/servers/ftp-servers.ts';
import { codesOf, syncPair } from '../../support/sync-pair.ts';

const MANY = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`d${index % 6}/f${index}`, `text ${index}`]));
const ONE_PORT = await freePort();

async function serve(startServer: typeof startPyftpdlib, options?: FtpOptions) {
  const server = await startServer(options);
  onTestFinished(server.stop);
  return server;
}

test('TLS is used when it is offered, and no password goes to a certificate that is not trusted', async () => {
  const server = await serve(startPyftpdlib, { tls: 'explicit' });
  const { local, remote, url, up } = syncPair(server, { local: MANY });
  const pin = server.pin.replaceAll(':', '').toLowerCase();
  expect(await up()).toMatchObject({ status: 2, stderr: expect.stringMatching(`self-signed.*${pin}.*--pin`) });
  expect(await up('--pin', '0'.repeat(64))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not the pinned'),
  });
  expect(server.commands().filter((line) => /^(USER|PASS)/.test(line))).toEqual([]);

  const env = { NODE_EXTRA_CA_CERTS: server.certificate };
  const { status, stderr } = await sitewake(['sync', '-vv', local, url.replace('ftp:', 'ftps:')], { env });
  expect([status, filesIn(remote)]).toEqual([0, MANY]);
  expect(stderr).toContain('S PASS ****');
  expect(stderr).not.toContain(server.password);

  const wrong = await sitewake(['sync', local, url.replace(server.password, 'wrong')], { env });
  expect(wrong.stderr).toContain('"530 Authentication failed');
  expect(server.commands().filter((line) => line === 'PASS wrong')).toHaveLength(1);
});

test('implicit TLS works, and ftps:// never falls back to clear text', async () => {
  const server = await serve(startVsftpd, { tls: 'implicit' });
  const { remote, up } = syncPair(server, { local: MANY });
  expect([(await up('--pin', server.pin)).status, filesIn(remote)]).toEqual([0, MANY]);
  const unmarked = ['sync', server.url().replace('ftps:', 'ftp:'), 'x', '--timeout', '0.5s', '--attempts', '1'];
  expect((await sitewake(unmarked)).stderr).toContain('write ftps://');
  const plain = await serve(startPyftpdlib);
  expect((await sitewake(['sync', plain.url().replace('ftp:', 'ftps:'), 'x'])).stderr).toContain('does not offer TLS');
  expect(plain.commands().join()).not.toContain('PASS');
});

test('the password comes from the environment, .netrc or a prompt, and a wrong one is tried once', async () => {
  const server = await serve(startPyftpdlib, { files: { a: '1' } });
  const call = ['sync', `ftp://alice@127.0.0.1:${server.port}/`, 'copy'];
  expect((await sitewake(call)).stderr).toMatch(/no password for alice.*SITEWAKE_FTP_PASSWORD/);
  expect((await sitewake(call, { env: { SITEWAKE_FTP_PASSWORD: 'wrong' } })).stderr).toMatch(
    /refused the login of "alice": "530 Authentication failed/,
  );
  expect(server.commands().filter((line) => line === 'PASS wrong')).toHaveLength(1);
  expect((await sitewake(call, { env: { SITEWAKE_FTP_PASSWORD: server.password } })).status).toBe(0);

  const home = scratch({
    '.netrc': `machine other password no\nmachine 127.0.0.1 login alice password ${server.password}`,
  });
  expect((await sitewake(['sync', scratch({ b: '2' }), `ftp://127.0.0.1:${server.port}/`], { home })).status).toBe(0);

  const typing = inTerminal(call);
  await expect.poll(() => typing.output.stdout).toContain('Password of alice');
  typing.child.stdin.write(`${server.password}\r`);
  const { stdout } = await typing;
  expect(stdout).toMatch(/2.* downloaded/i);
  expect(stdout).not.toContain(server.password);
});

test.each([
  ['pyftpdlib allows two connections', startPyftpdlib, { maxConnections: 2 }],
  ['vsftpd allows one connection', startVsftpd, { maxConnections: 1 }],
  ['vsftpd has no STAT and one passive port', startVsftpd, { without: ['STAT'], passivePorts: [ONE_PORT, ONE_PORT] }],
  ['a server behind NAT names another address', startPyftpdlib, { advertise: '127.0.0.9', without: ['EPSV'] }],
])('everything arrives when %s', async (_name, startServer, options) => {
  const { remote, up } = syncPair(await serve(startServer, options), { local: MANY });
  expect(await up()).toMatchObject({ status: 0, uploaded: 30 });
  expect(filesIn(remote)).toEqual(MANY);
});

test('names in a legacy charset are named as such, and sync once it is given', async () => {
  const { local, remote, down, up } = syncPair(await serve(startVsftpd), { remote: {} });
  writeFileSync(Buffer.from(`${remote}/caf\xe9`, 'latin1'), 'noir');
  expect((await down()).failed).toMatchObject([{ reason: expect.stringContaining('--charset') }]);
  await down('--charset', 'latin1');
  expect(filesIn(local)).toEqual({ café: 'noir' });
  writeFiles(local, { '€': '1', 日: '2', 'a\r\nDELE b': '3' });
  expect((await up('--charset', 'latin1')).failed).toMatchObject([{ code: 'bad-name' }, { code: 'bad-name' }]);
  expect(readdirSync(remote, 'latin1').sort()).toEqual(['caf\xe9', '\x80']);
});

test("a name that looks like the end of vsftpd's listing hides no other file", async () => {
  const { local, down } = syncPair(await serve(startVsftpd), {
    remote: { 'a\r\n213 End of status\r\n257 x': '1', z: '2' },
  });
  expect(Object.values(codesOf((await down()).failed))).toContain('bad-listing');
  expect(filesIn(local)).toEqual({ z: '2' });
});

test('a dotfile that the server leaves out of its listings is not taken for deleted', async () => {
  const server = await startVsftpd({ settings: { hide_file: '{.ht*,.well-known}' } });
  onTestFinished(server.stop);
  const site = { '.htaccess': 'rules', '.well-known/a/b': 'proof', 'x/.htpasswd': 'a:b', ...MANY };
  const { local, remote, both } = syncPair(server, { local: site });
  await both();
  expect([(await both()).unchanged, filesIn(local)]).toEqual([33, site]);
  writeFiles(local, { '.htaccess': 'new rules' });
  rmSync(join(local, 'x/.htpasswd'));
  expect(await both()).toMatchObject({ status: 0, uploaded: 1, deleted: 1 });
  expect(filesIn(remote)).toEqual(filesIn(local));
});

test('a path that repeats the login folder is a full path', async () => {
  const server = await startVsftpd({ files: { 'me/www/a': '1' }, settings: { anon_root: '/site/me' } });
  onTestFinished(server.stop);
  for (const path of ['www', 'site/me/www', '/site/me/www']) {
    const local = scratch();
    await sitewake(['sync', server.url(path), local]);
    expect(filesIn(local), path).toEqual({ a: '1' });
  }
});

test('wrong calls are refused with the reason and without the password', async () => {
  const url = `ftp://me:hush@127.0.0.1:${await freePort()}/`;
  const calls = [
    [['a', 'b'], /One side must be/],
    [['a', url.replace('ftp:', 'sftp:'), '--plain'], /does not go with SFTP/],
    [['a', url, '--identity', 'key'], /needs an sftp/],
    [['a', 'me:hush@127.0.0.1/www'], /One side must be/],
    [[url, url], /One side must be/],
    [['ftp://me:hu/sh@127.0.0.1/', 'b'], /not an FTP address/],
    [[url, 'b', '--max-size', 'big'], /not a size/],
    [[url, 'b', '--charset', 'klingon'], /not a charset/],
    [[url, 'b', '--attempts', '1'], /nothing is listening there/],
  ] as const;
  for (const [args, reason] of calls) {
    const { status, stderr } = await sitewake(['sync', ...args]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(reason)]);
    expect(stderr).not.toMatch(/hu\/?sh/);
  }
});
