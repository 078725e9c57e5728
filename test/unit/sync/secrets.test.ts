import { generateKeyPairSync } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { secretByContent, secretByName } from '../../../native-host/sync/scope/secrets.ts';
import { scratch } from '../../support/scratch.ts';

const KEY = `-----BEGIN PRIVATE KEY-----\n${'MIIEvQIB'.repeat(8)}\n-----END PRIVATE KEY-----\n`;
const CERTIFICATES = '-----BEGIN CERTIFICATE-----\nAAAA\n'.repeat(2000);
const [rsa, ec] = [
  generateKeyPairSync('rsa', { modulusLength: 1024 }),
  generateKeyPairSync('ec', { namedCurve: 'P-256' }),
];
const PEM = rsa.privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();
const LOCKED = { cipher: 'aes-128-cbc', passphrase: 'hush' };
const WEBUTIL = '[FTP]\r\nPassword = x\r\n';

function isSecret(name: string, content: string | Buffer) {
  return Boolean(secretByName(name) ?? secretByContent(join(scratch({ [name]: content }), name), content.length));
}

test.each<[string, string | Buffer]>([
  ['#.env#', ''],
  ['..env.swp', ''],
  ['.env copy', ''],
  ['prod.env.bak~', ''],
  ['site.p12.old', ''],
  ['WEBUTIL (2).INI', ''],
  ['WEBUTIL.BAK', WEBUTIL],
  ['jobs.ini', Buffer.from(`\ufeff${WEBUTIL}`, 'utf16le')],
  ['bundle.pem', CERTIFICATES + KEY],
  ['notepad.txt', `\ufeff${KEY.replaceAll('\n', '\r\n')}`],
  ['values.yml', `key: |\n${KEY.replace(/^/gm, '  ')}`],
  ['account.json', JSON.stringify({ privateKey: KEY })],
  ['pkcs8.der', ec.privateKey.export({ type: 'pkcs8', format: 'der' })],
  ['pkcs1.bin', rsa.privateKey.export({ type: 'pkcs1', format: 'der' })],
  ['sec1', ec.privateKey.export({ type: 'sec1', format: 'der' })],
  ['locked.pk8', ec.privateKey.export({ type: 'pkcs8', format: 'der', ...LOCKED })],
  ['notes.html', `<p>${PEM.replaceAll('\n', '<br>')}`],
  ['config.php', `<?php $key = ${PEM.replace(/.+/g, '"$&\\n" .')} "";`],
  ['heredoc.php', `<?php $key = <<<E\n${rsa.privateKey.export({ type: 'pkcs1', format: 'pem', ...LOCKED })}E;`],
  ['bundle.js', `${'f();'.repeat(500_000)}key=${JSON.stringify(PEM).replaceAll('/', '\\/')}`],
  ['url.list', 'URL = https://example.org/\nAuth = ann:x\n'],
  ['webpluck.conf', 'name a\nurl https://example.org/\npass x\n'],
  ['cookies.txt', '.example.org\tTRUE\t/\tFALSE\t0\tid\t1\n'],
  ['.sitewake', ''],
  ['.npmrc', '//example.org/:_authToken=abc'],
  ['sftp.json', '{"password": "x"}'],
])('%s is a secret', (name, content) => expect(isSecret(name, content)).toBe(true));

test.each<[string, string | Buffer]>([
  ['.htpasswd', 'a:b'],
  ['url.list', 'URL = https://example.org/\nAuth = none\n'],
  ['cookie-policy.txt', 'We use cookies.'],
  ['.gitignore', '.env'],
  ['.user.ini', 'memory_limit=1G'],
  ['.env.local.example', 'A='],
  ['.environment', ''],
  ['env.js', ''],
  ['index.php.bak', ''],
  ['webutil.txt', 'A manual'],
  ['roots.pem', CERTIFICATES],
  ['talk.key', 'PK\x03\x04'],
  ['howto.txt', 'It starts with -----BEGIN PRIVATE KEY----- and goes on.'],
  ['public.der', rsa.publicKey.export({ type: 'pkcs1', format: 'der' })],
  ['spki.der', ec.publicKey.export({ type: 'spki', format: 'der' })],
  ['counter.txt', '0123'],
  ['howto.html', `<pre>\n${KEY.replace('\n-----END', '\n...\n-----END')}</pre>`],
  ['pem.js', `write("-----BEGIN PRIVATE KEY-----" + ${'wrap(body, 64) + '.repeat(9)}"-----END PRIVATE KEY-----")`],
  ['.npmrc', 'engine-strict=true'],
])('%s is not a secret', (name, content) => expect(isSecret(name, content)).toBe(false));
