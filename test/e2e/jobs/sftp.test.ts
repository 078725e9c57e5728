import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import { sitewake, start } from '../../support/command.ts';
import { filesIn, writeFiles } from '../../support/folders.ts';
import { installHost, startHost } from '../../support/host.ts';
import { scratch } from '../../support/scratch.ts';
import { makeKey, startSshd } from '../../support/servers/ssh-server.ts';

const sshd = await startSshd({ files: { '.ssh/id_rsa': 'secret', 'notes/a': '1' } });
afterAll(sshd.stop);
const account = `sftp://alice@127.0.0.1:${sshd.port}`;

test('in the form a new server is trusted by its fingerprint, and a key is used once it is granted', async () => {
  const home = await installHost();
  writeFiles(home, { '.ssh/id_ed25519': sshd.key.text, 'Sitewake/website/index.html': 'hello' });
  const browser = await launchChromium({ home });
  onTestFinished(() => browser.close());
  const page = await browser.openApp('jobs');
  const press = (name: string) => page.getByRole('button', { name, exact: true }).last().click();
  const sees = (text: string | RegExp) => page.getByText(text).first().waitFor();

  await press('New sync');
  await page.getByLabel('Server and its folder').fill(sshd.url('www'));
  await press('Test connection');
  await sees(sshd.hostKeys[0].fingerprint);
  expect(await accessibilityViolations(page)).toEqual([]);
  await press('Trust this server');
  await sees(`allow ${account}`);
  writeFiles(home, { '.ssh/config': 'PKCS11Provider /lib/card.so' });
  await press('Test connection');
  await sees(/line 1: PKCS11Provider has no effect.*refused the login/);
  await sitewake(['allow', account], { home });
  await press('Test connection');
  await sees('Connected, with encryption. /home/alice/www does not exist yet.');
  await sees('line 1: PKCS11Provider has no effect');
  rmSync(join(home, '.ssh/config'));
  await page.getByLabel('Folder on this computer').fill('website');
  await press('Save');
  await page.getByRole('link', { name: 'All jobs' }).waitFor();
  await press('Sync now');
  await sees('1 file uploaded');
  expect(filesIn(join(sshd.root, 'www'))).toEqual({ 'index.html': 'hello' });
  expect(Object.keys(filesIn(join(home, '.ssh')))).toEqual(['id_ed25519']);

  writeFiles(home, { '.ssh/known_hosts': `[127.0.0.1]:${sshd.port} ${makeKey().publicKey}` });
  await press('Edit');
  await press('Test connection');
  await sees('has changed');
  expect(await page.getByRole('button', { name: /^Trust/ }).count()).toBe(0);
  rmSync(join(sshd.root, 'www'), { recursive: true });
});

test('no call of the browser gets a key without a grant, and a grant opens no folder', async () => {
  const home = sshd.setUp(scratch());
  const env = { SSH_AUTH_SOCK: join(scratch(), 'agent'), SITEWAKE_SSH_KEY: sshd.key.text };
  const agent = start('ssh-agent', ['-D', '-a', env.SSH_AUTH_SOCK]);
  await expect.poll(() => agent.output.stdout, { interval: 5 }).toContain('Agent pid');
  await start('ssh-add', [sshd.key.file], { env });
  const host = startHost({ home, env });
  onTestFinished(() => Promise.all([host.close(), agent.child.kill()]).then());
  const allow = (...args: string[]) => sitewake(['allow', ...args], { home });
  const alias = (port: number) =>
    writeFiles(home, { '.ssh/config': `Host club\nHostName 127.0.0.1\nUser alice\nPort ${port}` });
  const job = (more = {}, login = {}) => ({
    job: {
      kind: 'sync',
      server: { protocol: 'sftp', host: 'club', ...login },
      local: 'copy',
      direction: 'download',
      ...more,
    },
  });
  const tried = (more = {}, login = {}) =>
    host.call('jobs.test-connection', job(more, login)).catch(({ code }) => code);
  const CONNECTED = { encrypted: true };

  alias(sshd.port);
  const keyLogins = () => sshd.log().match(/publickey/g);
  const before = keyLogins();
  expect(await tried({}, { identity: sshd.key.file, needsGrant: false })).toBe('no-password');
  expect(await tried({}, { password: sshd.password })).toMatchObject(CONNECTED);
  expect(keyLogins()).toEqual(before);

  expect((await allow('club:')).stdout).toContain(account);
  expect(await tried()).toMatchObject(CONNECTED);
  expect(await tried({}, { user: 'bob' })).toBe('no-password');
  expect(await tried({ remote: 'notes/../.ssh' })).toBe('not-allowed');
  expect((await host.call('jobs.plan', job())).steps.map(({ path }) => path)).toEqual(['notes/a']);
  await expect(host.call('jobs.plan', job({ local: '~/.ssh' }))).rejects.toMatchObject({ code: 'not-allowed' });
  expect(await allow(join(home, '.ssh'))).toMatchObject({ status: 2, stderr: expect.stringContaining('SSH keys') });

  await allow(account, '--identity', makeKey().file);
  expect(await tried()).toBe('no-password');
  expect((await allow('--revoke', account)).status).toBe(0);
  expect(await tried()).toBe('no-password');
});

test('the first version of the grants opens whole', async () => {
  const stored = readFileSync(join(import.meta.dirname, '../../fixtures/formats/allowed-servers-1.json'));
  const { stdout } = await sitewake(['allow'], { home: scratch({ '.config/sitewake/allowed-servers.json': stored }) });
  expect(stdout).toMatch(
    /\nsftp:\/\/me@example.org\nsftp:\/\/ann@example.org:2222 \(with \/home\/ann\/.ssh\/club\)\n$/,
  );
});
