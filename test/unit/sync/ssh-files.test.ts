import '../../support/temporary-home.ts';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { algorithmsFor } from '../../../native-host/remote/sftp/algorithms.ts';
import { destinationOf } from '../../../native-host/remote/sftp/destination.ts';
import { knownKeysIn } from '../../../native-host/remote/sftp/known-hosts.ts';
import { listingOf } from '../../../native-host/remote/sftp/listing.ts';
import { readSshConfig } from '../../../native-host/remote/sftp/ssh-config.ts';
import { formatServerUrl, isScpAddress, parseServerAddress } from '../../../shared/job/server-address.ts';
import { need } from '../../support/prerequisites.js';
import { scratch } from '../../support/scratch.ts';

async function resolved(
  config: string | Uint8Array,
  address: { host: string; user?: string; port?: number } = { host: 'club' },
  more = {},
) {
  const file = join(scratch({ config, ...more }), 'config');
  return destinationOf(address, await readSshConfig(address, [file]), { SSH_AUTH_SOCK: '/agent', KEYS: '/keys' });
}

test.each([
  ['me@example.org:www', { user: 'me', host: 'example.org' }, 'www'],
  ['me@example.org:', { user: 'me' }, ''],
  ['me@example.org@Host.org:/var/100%25', { user: 'me@example.org', host: 'host.org' }, '/var/100%25'],
  ['club:~/www', { user: undefined, host: 'club' }, 'www'],
  ['me@[::1]:./2222', { host: '::1' }, './2222'],
  ['SFTP://me:p%40ss@example.org:2222//var/www', { password: 'p@ss', port: 2222 }, '/var/www'],
])('%s is an SFTP address', (text, server, path) => {
  const address = parseServerAddress(text);
  expect(address).toMatchObject({ server: { protocol: 'sftp', ...server }, path });
  expect(parseServerAddress(formatServerUrl(address.server, path))).toEqual({
    server: { ...address.server, password: undefined },
    path,
  });
});

test.each([
  'C:\\site',
  'c:/site',
  './a:b',
  'a/b:c',
  'example.org:2121/www',
  'me@example.org:22',
  'me:secret@example.org/www',
  'me:se/cret@example.org',
  'ftp:/host/x',
  'https://example.org/',
])('%s is not taken for user@host:path', (text) => expect(isScpAddress(text)).toBe(false));

test('a random configuration gives the host, port, user and way that ssh itself finds', async () => {
  need('openssh-client');
  const pattern = fc.constantFrom('club', 'c*', '*', 'clu?', 'club?', '!club', '*.example.org', 'other');
  const line = fc.oneof(
    fc.array(pattern, { minLength: 1, maxLength: 3 }).map((patterns) => `Host ${patterns.join(' ')}`),
    fc
      .tuple(fc.constantFrom('host', '!host', 'originalhost', 'final host'), pattern)
      .map((words) => `Match ${words.join(' ')}`),
    fc.constantFrom('Match user ann', 'Match all', '', '# Host club'),
    fc.constantFrom(
      'HostName %h.example.org',
      'hostname=other',
      'Port 2222',
      'PORT = 23',
      'User ann',
      'User "bob" # the owner',
    ),
    fc.constantFrom('User ann', 'Port 2222', 'ProxyJump gate', 'ProxyCommand none', 'ProxyCommand nc %h %p'),
  );
  const agrees = fc.asyncProperty(fc.array(line, { minLength: 3, maxLength: 9 }), async (lines) => {
    const config = lines.join('\n');
    // With -G it prints its settings and connects to nothing.
    const said = String(execFileSync('ssh', ['-G', '-T', '-F', join(scratch({ config }), 'config'), 'club']));
    const its = Object.fromEntries(said.split('\n').map((line) => line.split(' ')));
    const expected =
      its.proxyjump || its.proxycommand
        ? { code: 'ssh-setting' }
        : { host: its.hostname, port: Number(its.port), user: its.user };
    expect(await resolved(config).catch((error) => error)).toMatchObject(expected);
  });
  await fc.assert(agrees, { numRuns: Number(process.env.RUNS ?? 60) });
});

test('a configuration reads the same as Windows saves it', async () => {
  const text = `Host club\n\tHostName Example.org \n\n\tIdentityFile "/my keys/%r"\n\tIdentityFile \${KEYS}/%h`;
  const expected = {
    host: 'example.org',
    identityFiles: ['/my keys/ann', '/keys/example.org'],
    agent: '/agent',
    ignored: [],
  };
  const windows = `\ufeff${text.replaceAll('\n', '\r\n')}`;
  for (const bytes of [text, windows, Buffer.from(windows, 'utf16le')]) {
    expect(await resolved(bytes, { host: 'club', user: 'ann' })).toMatchObject(expected);
  }
});

test('an Include holds only within its block, and its own blocks end with it', async () => {
  const files = { 'in/a': 'Port 1\nHost other\nUser no', 'in/.hidden': 'User no', never: 'Host club\nHostName no' };
  const config = 'Host other\nInclude never\nHost club\nInclude in/* missing\nUser ann';
  expect(await resolved(config, undefined, files)).toMatchObject({ host: 'club', port: 1, user: 'ann' });
});

test.each([
  ['Match exec "test -f x"\nProxyJump gate', /line 2: ProxyJump may apply to club, depending on "Match exec"/],
  ['Match host club exec true\nHostName inner', /line 2: HostName may apply/],
  ['CanonicalizeHostname yes', /line 1: CanonicalizeHostname applies/],
  ['Host club\nPort twenty', /line 2: Port/],
  ['Host club\nIdentityFile "open', /line 2: .*close every quote/],
  ['\nHost', /line 2: write a setting/],
  ['Include config', /include one another/],
])('%j is refused with its line', async (config, reason) => {
  await expect(resolved(config)).rejects.toThrow(reason);
});

test('a setting without effect is named only where it would have applied', async () => {
  const config =
    'Match host other exec true\nProxyJump gate\nHost club\nCertificateFile c\nHostNme x\nServerAliveInterval 9\nMatch exec true\nIdentityAgent /a';
  expect((await resolved(config)).ignored).toEqual(
    [/line 4: CertificateFile/, /line 5: HostNme/, /line 8: IdentityAgent.*Match exec/].map((text) =>
      expect.stringMatching(text),
    ),
  );
});

test('the algorithms of a configuration are kept to', async () => {
  const algorithms = async (config: string) => algorithmsFor(await resolved(config), (names) => names);
  const { cipher, kex, serverHostKey } = await algorithms(
    'Ciphers aes256-ctr,unknown\nKexAlgorithms +diffie-hellman-group14-sha1\nHostKeyAlgorithms -ecdsa*,*rsa*',
  );
  expect([cipher, kex.at(-1), serverHostKey]).toEqual([['aes256-ctr'], 'diffie-hellman-group14-sha1', ['ssh-ed25519']]);
  await expect(algorithms('Ciphers unknown')).rejects.toThrow('supports none');
});

test('known_hosts gives the entries of exactly this host and port', () => {
  const text = [
    '# example.org ssh-ed25519 AAAA',
    'other.org,Example.org\tssh-ed25519  AAAA a comment',
    '[example.org]:2222 ssh-rsa AAAA',
    '*.org,!example.org ssh-rsa AAAA',
    'www.example.org ssh-rsa AAAA',
    '@revoked ex?mple.* ssh-rsa AAAA',
    'example.org',
  ].join('\r\n');
  const linesFor = (name: string) => knownKeysIn(text, 'file', name).map(({ line, marker }) => `${line}${marker}`);
  expect([linesFor('example.org'), linesFor('[example.org]:2222')]).toEqual([['2', '6@revoked'], ['3']]);
});

test('a listed name never leads out of its folder, and a server may leave out attributes', () => {
  const names = ['.', '..', '../up', 'a/b', '', 'fine'].map((filename) => ({
    filename,
    longname: '-',
    attrs: { size: 1 },
  }));
  const { entries, unparsed } = listingOf([
    ...names,
    { filename: 'folder', longname: 'drwx', attrs: {} },
    { filename: 'unsized', longname: '-', attrs: {} },
  ]);
  expect(entries).toMatchObject([
    { name: 'fine', kind: 'file', time: undefined },
    { name: 'folder', kind: 'folder' },
  ]);
  expect(unparsed).toEqual(['../up', 'a/b', '', 'unsized']);
});
