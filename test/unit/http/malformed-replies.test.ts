import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withStrictHead } from '../../../native-host/http/normalize-head.ts';
import { readBody } from '../../../shared/net/fetcher.ts';
import { client, site } from '../../support/http-client.ts';

const OK = 'HTTP/1.1 200 OK\r\n';
const TYPE = 'Content-Type: text/html; charset=koi8-r';
const BODY = 'one\r\n\r\ntwo\n';
const LENGTH = `Content-Length: ${BODY.length}`;
const SLOPPY = Object.entries({
  'line feeds alone': `HTTP/1.0 200 OK\n${TYPE}\n${LENGTH}\n\n${BODY}`,
  'a folded header': `${OK}${TYPE.replace('; ', ';\r\n\t')}\r\n${LENGTH}\r\n\r\n${BODY}`,
  'a repeated length': `${OK}${LENGTH}\r\n${TYPE}\r\n${LENGTH}, ${BODY.length}\r\n\r\n${BODY}`,
  'interim replies': `HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 \r\nLink: <a>\r\n\r\n${OK}${TYPE}\r\n${LENGTH}\r\n\r\n${BODY}`,
  'lines that are no headers': `\r\n${OK}Warning here\r\nA b: c\r\nX: \x01\r\n${TYPE.replace(':', ' :')}\r\n${LENGTH}\r\n\r\n${BODY}`,
  'a length beside chunks': `${OK}Content-Length: 2\r\n${TYPE}\r\nTransfer-Encoding: chunked\r\n\r\nb\r\n${BODY}\r\n0\r\n\r\n`,
  'a length beside "identity"': `${OK}Transfer-Encoding: identity\r\n${TYPE}\r\n${LENGTH}\r\n\r\n${BODY}`,
});

test.each(SLOPPY)('a reply with %s is read', async (_, raw) => {
  const { url } = await site({ '/': (request) => request.socket.end(raw) });
  const reply = await client().fetch({ url: url() });
  const body = Buffer.from(await readBody(reply)).toString();
  expect([reply.status, reply.header('content-type'), body]).toEqual([200, 'text/html; charset=koi8-r', BODY]);
});

test('a head reads the same wherever it is cut, and a strict one stays as it is', () => {
  fc.assert(
    fc.property(fc.constantFrom(...SLOPPY), fc.nat(250), ([, raw], cut) => {
      const bytes = Buffer.from(raw);
      const first = withStrictHead(bytes.subarray(0, cut));
      const joined = Buffer.concat([first.bytes, bytes.subarray(cut)]);
      const whole = withStrictHead(bytes);
      expect(first.ready ? joined : withStrictHead(joined).bytes).toEqual(whole.bytes);
      expect(withStrictHead(whole.bytes)).toEqual(whole);
    }),
  );
});

test('no header can smuggle a line into the head', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'a: \t\r\n\0é') }), (noise) => {
      const { bytes, ready } = withStrictHead(Buffer.from(`${OK}${noise}\r\n\r\n`, 'latin1'));
      expect(ready).toBe(true);
      expect(bytes.toString('latin1')).toMatch(/^HTTP\/1\.1 200 (OK)?\r\n(a+:[^\r\n\0]*\r\n)*\r\n/);
    }),
  );
});
