import { once } from 'node:events';
import { createServer } from 'node:http';
import { constants, createSecureServer } from 'node:http2';
import { createServer as createHttpsServer } from 'node:https';
import { connect } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readBody } from '../../../shared/net/fetcher.ts';
import { client, site } from '../../support/http-client.ts';
import { makeCertificate } from '../../support/servers/certificate.ts';

const { key, cert } = makeCertificate('DNS:site.test');

async function listen(server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address();
  return { port, sockets, url: (path = '/', host = 'site.test') => `https://${host}:${port}${path}` };
}

function http2Site(answer) {
  const server = createSecureServer({ key, cert });
  server.on('stream', (stream, headers) => {
    stream.on('error', () => {}).respond();
    answer(stream, headers[':path']);
  });
  return listen(server);
}

describe('HTTP/2', () => {
  test('requests share one connection at the same time', async () => {
    const waiting = [];
    const { url, sockets } = await http2Site((stream, path) => {
      if (waiting.push(() => stream.end(path)) === 20) for (const finish of waiting.reverse()) finish();
    });
    const { text } = client({ ca: cert });
    const paths = Array.from({ length: 20 }, (_, index) => `/${index}`);
    expect(await Promise.all(paths.map((path) => text(url(path))))).toEqual(paths);
    expect(sockets).toHaveLength(1);
  });

  test('a server that retires its connections loses and repeats nothing', async () => {
    let served = 0;
    const { url, sockets } = await http2Site((stream, path) => {
      stream.write(path);
      setTimeout(() => stream.end('.'), 2);
      if (++served % 25 === 0) stream.session.close();
    });
    const { text } = client({ ca: cert });
    const lanes = Array.from({ length: 8 }, async (_, lane) => {
      for (let turn = 0; turn < 15; turn++) expect(await text(url(`/${lane}/${turn}`))).toBe(`/${lane}/${turn}.`);
    });
    await Promise.all(lanes);
    expect(sockets.length).toBeGreaterThan(2);
  });

  test.each([
    ['a failed stream', (stream) => stream.destroy(new Error('broken'))],
    ['a cancelled connection', (stream) => stream.session.destroy(constants.NGHTTP2_CANCEL)],
    ['a dropped connection', (_, sockets) => sockets[0].destroy()],
  ])('%s is a cut-off body', async (_, cut) => {
    const streams = [];
    const { url, sockets } = await http2Site((stream) => streams.push(stream) && stream.write('start'));
    const body = readBody(await client({ ca: cert }).fetch({ url: url() }));
    cut(streams[0], sockets);
    await expect(body).rejects.toMatchObject({ code: 'cut-off' });
  });

  test('a body larger than the window arrives whole', async () => {
    const { url } = await http2Site((stream) => stream.end(Buffer.alloc(9e6)));
    expect((await client({ ca: cert }).text(url())).length).toBe(9e6);
  });
});

test('certificates are verified, by authority and by name', async () => {
  const { url } = await listen(createHttpsServer({ key, cert }, (_, response) => response.end('safe')));
  const { text } = client({ ca: cert });
  expect(await Promise.all([text(url()), text(url())])).toEqual(['safe', 'safe']);
  await expect(text(url('/', 'other.test'))).rejects.toThrow('made for another name');
  await expect(client().text(url())).rejects.toThrow('not signed by a known authority');
  await expect(text((await site()).url().replace('http:', 'https:'))).rejects.toThrow('does not speak HTTPS');
});

describe('proxies', () => {
  const LOGIN = `Basic ${btoa('me:p@ss')}`;
  function startProxy() {
    const server = createServer((request, response) => {
      response.writeHead(request.headers['proxy-authorization'] === LOGIN ? 200 : 407).end(`proxied ${request.url}`);
    });
    server.on('connect', (request, socket) => {
      if (request.headers['proxy-authorization'] !== LOGIN) return socket.end('HTTP/1.1 407 Login\r\n\r\n');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(connect(Number(request.url.split(':')[1]), '127.0.0.1').on('error', () => {})).pipe(socket);
    });
    return listen(server);
  }

  test('HTTP is relayed and HTTPS is tunnelled, and only the proxy sees its login', async () => {
    const { port, sockets } = await startProxy();
    const secure = await listen(
      createSecureServer({ key, cert }, ({ headers }, response) => response.end(`${headers['proxy-authorization']}`)),
    );
    const { text } = client({ proxy: `me:p%40ss@127.0.0.1:${port}`, ca: cert });
    expect(await text('http://far.example/a?b')).toBe('proxied http://far.example/a?b');
    expect(await text(secure.url())).toBe('undefined');
    expect(sockets).toHaveLength(2);
    const stranger = client({ proxy: `127.0.0.1:${port}` });
    for (const url of ['http://far.example/', secure.url()]) {
      await expect(stranger.text(url)).rejects.toThrow('wants a valid login');
    }
  });

  test.each([
    ['a.site.test', 'site.test', true],
    ['a.site.test', 'other, .SITE.test', true],
    ['a.site.test', '*', true],
    ['127.0.0.1', '127.0.0.0/8', true],
    ['asite.test', 'site.test', false],
    ['site.test', 'site.test:1', false],
  ])('the variables count: %s with no_proxy=%s', async (host, NO_PROXY, direct) => {
    const { port } = await startProxy();
    const url = (await site({ '/': 'direct' })).url('/', host);
    const { text } = client({}, { http_proxy: `http://me:p%40ss@127.0.0.1:${port}`, NO_PROXY });
    expect(await text(url)).toBe(direct ? 'direct' : `proxied ${url}`);
  });

  test('another kind of proxy is refused rather than gone round', async () => {
    const { url, requests, port } = await site();
    const failing = client({}, { all_proxy: `socks5://me:secret@127.0.0.1:${port}` }).text(url());
    await expect(failing).rejects.toThrow(`"socks5://127.0.0.1:${port}" is not an HTTP proxy`);
    expect(requests).toEqual([]);
  });
});
