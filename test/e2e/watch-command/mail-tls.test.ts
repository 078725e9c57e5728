import { afterAll, expect, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { startHost } from '../../support/host.ts';
import { makeCertificate } from '../../support/servers/certificate.ts';
import { startSmtp } from '../../support/servers/smtp.ts';

const { key, cert, certFile } = makeCertificate();
const trusting = { NODE_EXTRA_CA_CERTS: certFile };
const [user, password] = ['ann@example.org', 'p@ss/wörd#1%'];
const login = `${user}:${password}`;
// As a provider's servers do, these take a password only over TLS.
const [tls, starttls, plain] = await Promise.all([
  startSmtp({ login, key, cert, secure: true, authMethods: ['LOGIN'] }),
  startSmtp({ login, key, cert, allowInsecureAuth: false }),
  startSmtp({ login }),
]);
afterAll(() => Promise.all([tls, starttls, plain].map(({ stop }) => stop())));
const arrived = (smtp, to: string) => smtp.mails.filter(({ recipients }) => recipients.includes(to));

test.concurrent.for([
  ['smtps', tls],
  ['smtp', starttls],
] as const)('the command logs in at an %s:// address, if it trusts the certificate', async ([scheme, smtp]) => {
  const SITEWAKE_SMTP_URL = `${scheme}://${user}:${encodeURIComponent(password)}@127.0.0.1:${smtp.port}`;
  const mail = (env) => sitewake(['watch', '--test-mail', 'bo@example.org'], { env: { SITEWAKE_SMTP_URL, ...env } });
  expect(await mail({})).toMatchObject({ status: 2, stderr: expect.stringMatching(/certificate.*NODE_EXTRA_CA/) });
  expect(await mail(trusting)).toMatchObject({ status: 0 });
  expect(arrived(smtp, 'bo@example.org')).toMatchObject([{ from: { value: [{ address: user }] } }]);
});

test.concurrent('the server of Settings is reached over either kind of TLS, and a mistake is explained', async (context) => {
  const host = startHost({ env: trusting });
  context.onTestFinished(host.close);
  async function mail({ port }, security: string, more = {}) {
    await host.call('mail.save', { server: { host: '127.0.0.1', port, security, user, password, ...more } });
    return host.call('mail.test', { to: 'cy@example.org' });
  }
  await mail(tls, 'tls');
  await mail(starttls, 'starttls');
  await expect(mail(tls, 'tls', { password: 'wrong' })).rejects.toThrow('Check the user name and password.');
  await expect(mail(starttls, 'tls')).rejects.toThrow(/:\d+: The server does not begin with TLS\. Choose STARTTLS/);
  // This server would take the password in clear.
  await expect(mail(plain, 'starttls')).rejects.toThrow(/STARTTLS/);
  expect([tls, starttls, plain].map((smtp) => arrived(smtp, 'cy@example.org').length)).toEqual([1, 1, 0]);
});
