import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { inTerminal, sitewake, start } from '../../support/command.ts';
import { filesIn, writeFiles } from '../../support/folders.ts';
import { scratch } from '../../support/scratch.ts';
import { startPyftpdlib } from '../../support/servers/ftp-servers.ts';
import { makeKey, type SshdOptions, startSshd } from '../../support/servers/ssh-server.ts';

const [rsa, locked, inAgent, stranger] = [
  makeKey('rsa', '', '-m', 'PEM'),
  makeKey('ecdsa', 'hush'),
  makeKey('rsa'),
  makeKey('ed25519', 'other'),
];
const pkcs8 = makeKey('ecdsa', 'hush hush', '-m', 'PKCS8');
const server = await startSshd({
  files: { 'www/a': '1' },
  hostKeys: ['ed25519', 'ecdsa'],
  authorized: [rsa, locked, inAgent, pkcs8].map(({ publicKey }) => publicKey),
});
afterAll(server.stop);

const NAME = `[127.0.0.1]:${server.port}`;
const url = server.url('www');
const DONE = { status: 0, stdout: expect.stringMatching(/1 file (downloaded|unchanged)/) };
const refused = (reason: RegExp | string) => ({ status: 2, stderr: expect.stringMatching(reason) });
/** A home with these files in .ssh. It knows the server unless they say otherwise. */
const homeWith = (files: Record<string, string> = {}) => {
  const home = scratch();
  writeFiles(join(home, '.ssh'), { known_hosts: server.knownHost, ...files });
  return home;
};
const get = (home: string, from = url, more: string[] = [], env = {}) =>
  sitewake(['sync', from, 'copy', ...more], { home, env });

/** Runs on a terminal, and types each answer when its question has come. */
async function answering(args: string[], home: string, ...dialog: [question: string, answer: string][]) {
  const running = inTerminal(args, { home });
  let seen = 0;
  for (const [question, answer] of dialog) {
    await expect.poll(() => running.output.stdout.slice(seen), { interval: 10 }).toContain(question);
    seen = running.output.stdout.length;
    running.child.stdin.write(`${answer}\r`);
  }
  return (await running).stdout;
}

async function serve(options: SshdOptions) {
  const own = await startSshd({ files: { 'www/a': '1' }, ...options });
  onTestFinished(own.stop);
  return own;
}

test('an unknown host key is shown, and trusted only by a pin or a yes', async () => {
  const home = homeWith({ id_ed25519: server.key.text, known_hosts: '# none yet' });
  const [first, second] = server.hostKeys.map(({ fingerprint }) => fingerprint);
  const known = () => readFileSync(join(home, '.ssh/known_hosts'), 'utf8');
  const logins = server.log().match(/Accepted|Failed/g);

  // Without a terminal, or with a wrong pin, no login is tried.
  const unknown = await get(home);
  expect([unknown.status, unknown.stderr]).toEqual([
    2,
    expect.stringContaining(`ssh-ed25519 ${first}. If its owner confirms that fingerprint, give it to --pin`),
  ]);
  expect(await get(home, url, ['--pin', stranger.fingerprint])).toMatchObject(
    refused(/not the pinned one.*ssh-ed25519.*ecdsa/),
  );
  expect(await answering(['sync', url, 'copy'], home, [first, 'n'])).toContain('--pin');
  expect(server.log().match(/Accepted|Failed/g)).toEqual(logins);

  // A pin of any of the server's keys will do, and is not remembered.
  expect(await get(home, url, ['--pin', second])).toMatchObject(DONE);
  expect(known()).toBe('# none yet');

  // A yes is remembered so that ssh finds it too.
  expect(await answering(['sync', url, 'copy'], home, ['[y/N]', 'yes'])).toContain('1 file unchanged');
  expect(String(execFileSync('ssh-keygen', ['-l', '-F', NAME, '-f', join(home, '.ssh/known_hosts')]))).toContain(first);
  expect(await get(home)).toMatchObject({ ...DONE, stderr: '' });
});

test('a hashed entry of another key type is found, and a changed or revoked key is refused whatever the options', async () => {
  const withKnown = (known_hosts: string, config = '') =>
    homeWith({ id_ed25519: server.key.text, known_hosts, config });
  const hashed = withKnown(`${NAME} ${server.hostKeys[1].publicKey}\n`);
  execFileSync('ssh-keygen', ['-H', '-f', join(hashed, '.ssh/known_hosts')], { stdio: 'ignore' });
  expect(await get(hashed)).toMatchObject(DONE);

  const changed = withKnown(`\n${NAME} ${stranger.publicKey}\n`, 'StrictHostKeyChecking no');
  const pin = ['--pin', server.hostKeys[0].fingerprint];
  expect(await get(changed, url, pin)).toMatchObject(refused(/has changed.*known_hosts, line 2.*ssh-keygen -f/));
  expect(await get(withKnown(`${server.knownHost}@revoked * ${server.hostKeys[0].publicKey}`))).toMatchObject(
    refused(/revoked/),
  );
  expect(await get(withKnown(`127.0.0.1 ${server.hostKeys[0].publicKey}`))).toMatchObject(refused(/not a known host/));
  expect(existsSync(join(changed, 'copy'))).toBe(false);
});

test('an alias of ~/.ssh/config gives the host, port, user and key, and a jump host is never bypassed', async () => {
  const entry = `HostName 127.0.0.1\n Port ${server.port}\n User alice\n IdentityFile ~/.ssh/%r-key\n`;
  const home = homeWith({
    config: `Include hosts/*\nHost behind\n ProxyJump 127.0.0.1\nHost *\n ForwardAgent yes\n PKCS11Provider /lib/card.so\n`,
    'hosts/club': `Host club behind\n ${entry}`,
    'alice-key': rsa.text,
  });
  const warning = /^\S+config, line 6: PKCS11Provider has no effect.*\n$/;
  expect(await get(home, 'club:www')).toMatchObject({ ...DONE, stderr: expect.stringMatching(warning) });
  // All three name one folder, so they share its state.
  expect((await get(home, 'alice@club:/home/alice/www/')).stdout).toContain('1 file unchanged');
  expect((await get(home, 'sftp://club/home/alice/www')).stdout).toContain('1 file unchanged');
  const log = server.log();
  expect(await get(home, 'behind:www')).toMatchObject(refused(/config, line 3: ProxyJump applies to behind/));
  expect(server.log().match(/Connection from/g)).toEqual(log.match(/Connection from/g));
});

test('a key comes from --identity or the environment, as CI systems store it', async () => {
  const home = homeWith();
  const mangled = { SITEWAKE_SSH_KEY: locked.text.trim().replaceAll('\n', '\\n'), SITEWAKE_SSH_PASSPHRASE: 'hush' };
  expect(await get(home, url, [], mangled)).toMatchObject(DONE);
  expect(await get(home, url, [], { SITEWAKE_SSH_KEY: rsa.text.replaceAll('\n', ' \r\n  ') })).toMatchObject(DONE);
  expect(await get(home, url, ['--identity', pkcs8.file], { SITEWAKE_SSH_PASSPHRASE: 'hush hush' })).toMatchObject(
    DONE,
  );
  expect(await get(home, url, ['--identity', locked.file])).toMatchObject(
    refused(/A passphrase is needed for .*id_ecdsa/),
  );
  expect(await get(home, url, ['--identity', `${rsa.file}.pub`])).toMatchObject(refused(/not a private key/));
  expect(await get(home)).toMatchObject(refused(/no key or password to try.*--identity/));
});

test('a key that Sitewake cannot open is named as the cause, and not its passphrase', async () => {
  const chacha = makeKey('ed25519', 'hush', '-Z', 'chacha20-poly1305@openssh.com');
  const env = { SITEWAKE_SSH_PASSPHRASE: 'hush' };
  expect(await get(homeWith({ id_ed25519: chacha.text }), url, [], env)).toMatchObject(
    refused(/id_ed25519 is encrypted with ChaCha20.*ssh-keygen -p -Z aes256-ctr/),
  );
  const encoding = { type: 'pkcs8', format: 'pem', cipher: 'aes-256-cbc', passphrase: 'hush' } as const;
  const otherType = generateKeyPairSync('ed25519').privateKey.export(encoding);
  expect(await get(homeWith({ id_ed25519: String(otherType) }), url, [], env)).toMatchObject(
    refused(/id_ed25519 is not a private key that Sitewake can read/),
  );
});

test('the agent signs, and a passphrase is asked only for a key that the server takes', async () => {
  const home = homeWith({ id_ed25519: stranger.text, id_ecdsa: locked.text });
  const shown = await answering(['sync', url, 'copy'], home, ['id_ecdsa: ', 'wrong'], ['id_ecdsa: ', 'hush']);
  expect(shown).toContain('1 file downloaded');
  expect(shown).not.toMatch(/id_ed25519|hush/);
  expect(await answering(['sync', url, 'copy'], home, ['id_ecdsa: ', '\x03'])).toMatch(/id_ecdsa: \s+[^:]*Stopped/i);

  const env = { SSH_AUTH_SOCK: join(scratch(), 'agent') };
  const agent = start('ssh-agent', ['-D', '-a', env.SSH_AUTH_SOCK]);
  onTestFinished(() => void agent.child.kill());
  await expect.poll(() => agent.output.stdout, { interval: 5 }).toContain('Agent pid');
  await start('ssh-add', [inAgent.file], { env });
  expect(await get(home, url, [], env)).toMatchObject(DONE);
  writeFiles(home, { '.ssh/config': 'IdentitiesOnly yes' });
  expect(await get(home, url, [], env)).toMatchObject(refused(/A passphrase is needed/));
});

test('a password is sent once and never shown, or asked for', async () => {
  const home = homeWith();
  const { status, stderr } = await get(home, url.replace('@', `:${server.password}@`), ['-vv']);
  expect([status, stderr.includes(server.password)]).toEqual([0, false]);
  const failures = () => server.log().match(/Failed password/g)?.length ?? 0;
  const before = failures();
  expect(await get(home, url, [], { SITEWAKE_SFTP_PASSWORD: 'wrong' })).toMatchObject(
    refused(/refused the login of "alice".*a password/),
  );
  expect(failures()).toBe(before + 1);
  expect(
    await answering(
      ['sync', url, 'copy'],
      home,
      ['Password of alice', 'wrong'],
      ['Password of alice', server.password],
    ),
  ).toContain('1 file unchanged');
});

test('a server may want a key and then a keyboard-interactive password', async () => {
  const own = await serve({
    settings: [
      'UsePAM yes',
      'KbdInteractiveAuthentication yes',
      'AuthenticationMethods publickey,keyboard-interactive',
    ],
  });
  const home = own.setUp(scratch());
  expect(await get(home, own.url('www'), [], { SITEWAKE_SFTP_PASSWORD: own.password })).toMatchObject(DONE);
  expect(await answering(['sync', own.url('www'), 'copy'], home, ['Password of alice', own.password])).toContain(
    '1 file unchanged',
  );
});

test('a server without SFTP, and an FTP server, are named as such', async () => {
  const [own, ftp] = await Promise.all([
    serve({ settings: ['ForceCommand echo Welcome to the club'] }),
    startPyftpdlib(),
  ]);
  onTestFinished(ftp.stop);
  const home = own.setUp(scratch());
  expect(await get(home, own.url())).toMatchObject(refused(/took the login, but did not start SFTP/));
  expect(await get(home, `sftp://127.0.0.1:${ftp.port}/`)).toMatchObject(refused(/speaks FTP, not SFTP/));
});

test('a block of WEBUTIL.INI logs in with its own key and pin', async () => {
  const block = (lines: string) =>
    `[FTP]\nURL=sftp://127.0.0.1\nPORT=${server.port}\nUSER=alice\n${lines}\nTRANSFER=.\\out\\*.txt,in/\nTRANSFER=www/a,.\\got\\\n[END]\n`;
  const home = scratch({ 'keys/site': rsa.text, 'out/b.txt': '2', 'WEBUTIL.INI': block('IDENTITY=keys\\site') });
  expect(await sitewake(['run'], { home })).toMatchObject({
    status: 4,
    stderr: expect.stringMatching(/^Unable to establish connection.*as PIN=\.\nLogin unsuccessful\n$/),
  });
  writeFiles(home, { 'WEBUTIL.INI': block(`IDENTITY=keys\\site\nPIN=${server.hostKeys[0].fingerprint}`) });
  expect((await sitewake(['run'], { home })).status).toBe(3);
  expect([filesIn(join(server.root, 'in')), filesIn(join(home, 'got'))]).toEqual([{ 'b.txt': '2' }, { a: '1' }]);
  rmSync(join(server.root, 'in'), { recursive: true });
  writeFiles(home, { 'WEBUTIL.INI': block('TLS=YES') });
  expect(await sitewake(['run'], { home })).toMatchObject({
    status: 8,
    stderr: expect.stringMatching(/line 5: TLS: it does not go with/),
  });
});
