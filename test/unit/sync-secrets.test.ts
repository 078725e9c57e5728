import { join } from 'node:path';
import { expect, test } from 'vitest';
import { secretByContent, secretByName } from '../../native-host/sync/secrets.ts';
import { scratch } from '../support/scratch.ts';

const KEY = `-----BEGIN PRIVATE KEY-----\n${'MIIEvQIB'.repeat(8)}\n-----END PRIVATE KEY-----\n`;
const CERTIFICATES = '-----BEGIN CERTIFICATE-----\nAAAA\n'.repeat(2000);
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
  ['.npmrc', '//example.org/:_authToken=abc'],
  ['sftp.json', '{"password": "x"}'],
])('%s is a secret', (name, content) => expect(isSecret(name, content)).toBe(true));

test.each([
  ['.htpasswd', 'a:b'],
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
  ['.npmrc', 'engine-strict=true'],
])('%s is not a secret', (name, content) => expect(isSecret(name, content)).toBe(false));
