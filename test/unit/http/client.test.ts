import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { mayRetry, readBody } from '../../../shared/net/fetcher.ts';
import { client, redirect, site } from '../../support/http-client.ts';

const encoded = (encoding, body) => (_, response) =>
  response.writeHead(200, { 'content-encoding': encoding }).end(body);

describe('bodies', () => {
  const small = Buffer.from('grüße '.repeat(100));
  const large = Buffer.from(randomBytes(600_000).toString('hex'));
  const codecs = [
    ['gzip', gzipSync],
    ['X-GZIP', gzipSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
    ['br', (bytes) => brotliCompressSync(bytes, { params: { 1: 1 } })],
    ['deflate, gzip', (bytes) => gzipSync(deflateSync(bytes))],
  ] as const;

  test.each(codecs)('%s is unpacked, and noticed when cut off', async (encoding, pack) => {
    const { routes, url } = await site();
    const { text } = client();
    for (const body of [small, large]) {
      routes['/'] = encoded(encoding, pack(body));
      routes['/cut'] = encoded(encoding, pack(body).subarray(0, -9));
      expect((await text(url())) === body.toString()).toBe(true);
      await expect(text(url('/cut'))).rejects.toMatchObject({ code: 'cut-off' });
    }
  });

  test('gzip may lack its trailer, have a file name or be followed by other bytes, but not be damaged', async () => {
    const { routes, url } = await site();
    const { text } = client();
    const read = (...parts) => {
      routes['/'] = encoded('gzip', Buffer.concat(parts.map((part) => Buffer.from(part))));
      return text(url());
    };
    for (const body of [small, large]) {
      const packed = gzipSync(body);
      expect((await read(packed.subarray(0, -8))) === `${body}`).toBe(true);
      expect(
        (await read([0x1f, 0x8b, 8, 8, 0, 0, 0, 0, 0, 3], 'a.html\0', packed.subarray(10, -3))) === `${body}`,
      ).toBe(true);
      expect((await read(packed, packed, '<!-- cached -->')) === `${body}${body}`).toBe(true);
      await expect(read(packed.subarray(0, -8), 'mismatch')).rejects.toMatchObject({ code: 'bad-encoding' });
    }
  });

  test('false labels: a word that is no compression, an archive, an empty body and garbage', async () => {
    const { url } = await site({
      '/plain': encoded('utf-8', 'plain'),
      '/a.tar.gz': encoded('gzip', gzipSync(small)),
      '/empty': encoded('gzip', ''),
      '/garbage': encoded('gzip', 'this is not gzip'),
    });
    const { text, fetch } = client();
    expect(await text(url('/plain'))).toBe('plain');
    expect(Buffer.from(await readBody(await fetch({ url: url('/a.tar.gz') })))).toEqual(gzipSync(small));
    expect(await text(url('/empty'))).toBe('');
    await expect(text(url('/garbage'))).rejects.toMatchObject({ code: 'bad-encoding' });
  });

  test('a bomb is refused even by a reader without a limit', async () => {
    const { url } = await site({ '/': encoded('gzip', Buffer.concat(Array(2000).fill(gzipSync(Buffer.alloc(1e6))))) });
    const reply = await client().fetch({ url: url() });
    await expect(readBody(reply, Infinity)).rejects.toMatchObject({ code: 'too-large' });
  });

  test('a slow reader holds the server back, and that is no stall', async () => {
    const piece = Buffer.alloc(1e6);
    let sent = 0;
    const { url } = await site({
      async '/'(_, response) {
        for (; sent < 100; sent++) if (!response.write(piece)) await once(response, 'drain');
        response.end();
      },
      '/other': 'page',
    });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const { fetch, text } = client({ silenceMs: 2000 });
    const reply = await fetch({ url: url() });
    // Without back-pressure, the whole body would arrive during these requests.
    for (let turn = 0; turn < 100; turn++) await text(url('/other'));
    vi.advanceTimersByTime(10_000);
    expect(sent).toBeLessThan(50);
    expect((await readBody(reply, Infinity)).length).toBe(100e6);
  });

  test('a large body without a length arrives whole', async () => {
    const raw = Buffer.concat([Buffer.from('HTTP/1.0 200 OK\r\n\r\n'), Buffer.alloc(600_000)]);
    const { url } = await site({ '/': (request) => request.socket.end(raw), '/other': 'page' });
    const { fetch, text } = client();
    const reply = await fetch({ url: url() });
    // The first connection fills its buffer and closes meanwhile.
    for (let turn = 0; turn < 5; turn++) await text(url('/other'));
    expect(await readBody(reply)).toHaveLength(600_000);
  });

  test('a 304 that states a length is whole', async () => {
    const { url } = await site({ '/': (_, response) => response.writeHead(304, { 'content-length': 9 }).end() });
    expect(await client().text(url())).toBe('');
  });

  test('a range is asked for uncompressed', async () => {
    const { url, requests } = await site({ '/': 'page' });
    await client().text(url(), { headers: { range: 'bytes=2-' } });
    expect(requests[0].headers).toMatchObject({ range: 'bytes=2-', 'accept-encoding': 'identity' });
  });
});

describe('failures', () => {
  const OK = 'HTTP/1.1 200 OK\r\n';
  test.each([
    ['cut-off', true, `${OK}content-length: 10\r\n\r\nshort`],
    ['cut-off', true, `${OK}connection: close\r\ncontent-length: 10\r\n\r\nshort`],
    ['cut-off', true, `${OK}connection: close\r\ntransfer-encoding: chunked\r\n\r\n5\r\nshort\r\n`],
    ['reset', true, ''],
    ['bad-reply', false, `${OK}content-length: 2\r\ncontent-length: 3\r\n\r\n`],
    ['bad-reply', false, '220 This is FTP\r\n'],
    ['bad-reply', false, `${OK}x: ${'x'.repeat(300_000)}\r\n\r\n`],
  ])('%s is named (case %#)', async (code, passing, raw) => {
    const { url } = await site({ '/': (request) => request.socket.end(raw) });
    const error = await client()
      .text(url())
      .catch((thrown) => thrown);
    expect([error.code, mayRetry(error)]).toEqual([code, passing]);
    expect(error.message).toContain('127.0.0.1');
  });

  test('a body without a length is whole after a close, and cut off after a reset', async () => {
    let socket = null;
    const server = createServer((accepted) => {
      socket = accepted.once('data', () => accepted.write('HTTP/1.0 200 OK\r\n\r\nold'));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const request = { url: `http://127.0.0.1:${server.address().port}/` };
    const { fetch } = client();
    const whole = readBody(await fetch(request));
    socket.end();
    expect(await whole).toHaveLength(3);
    const cut = readBody(await fetch(request));
    socket.resetAndDestroy();
    await expect(cut).rejects.toMatchObject({ code: 'cut-off' });
    server.close();
  });

  test('silence before and within a reply is a timeout', async () => {
    const { url } = await site({ '/head': () => {}, '/body': (_, response) => response.write('start') });
    const { text } = client({ silenceMs: 200 });
    await expect(text(url('/head'))).rejects.toMatchObject({ code: 'timeout' });
    await expect(text(url('/body'))).rejects.toMatchObject({ code: 'timeout' });
  });

  test('a closed port and an unknown name are told apart', async () => {
    const { url, stop } = await site();
    await stop();
    const { text } = client();
    await expect(text(url())).rejects.toMatchObject({ code: 'unreachable', message: expect.stringMatching(/refused/) });
    await expect(text('http://nowhere.invalid/')).rejects.toMatchObject({ code: 'unknown-host' });
  });

  test('stopping ends a request with the reason', async () => {
    const stopping = new AbortController();
    const { url } = await site({ '/': () => stopping.abort() });
    await expect(client().text(url(), { signal: stopping.signal })).rejects.toMatchObject({ name: 'AbortError' });
  });

  test('a connection is kept, and a request that meets a stale one is sent again once', async () => {
    const used = new Set();
    const { url, requests } = await site({
      '/': (request, response) => (used.has(request.socket) ? request.socket.destroy() : response.end('page')),
      '/first': (request, response) => used.add(request.socket) && response.end(),
    });
    const { text } = client();
    await text(url('/first'));
    expect(await text(url())).toBe('page');
    expect(requests.map((request) => request.url)).toEqual(['/first', '/', '/']);
  });
});

describe('redirects', () => {
  test('they are followed, raw UTF-8 too, unless the caller declines', async () => {
    const { url } = await site({ '/': redirect(Buffer.from('/é#top').toString('latin1')), '/%C3%A9': 'there' });
    const { fetch } = client();
    expect(await fetch({ url: url() })).toMatchObject({ status: 200, url: url('/%C3%A9') });
    expect(await fetch({ url: url(), mayFollow: () => false })).toMatchObject({ status: 302, url: url() });
  });

  test('loops, endless chains and other schemes are refused', async () => {
    const { url } = await site({
      '/loop': redirect('/loop'),
      '/file': redirect('file:///nothing'),
      '*': (request, response) => redirect(`${request.url}x`)(request, response),
    });
    const { text } = client();
    await expect(text(url('/loop'))).rejects.toThrow('redirects in a loop');
    await expect(text(url('/x'))).rejects.toThrow('more than 20 times');
    await expect(text(url('/file'))).rejects.toMatchObject({ code: 'bad-redirect' });
  });
});
