import { once } from 'node:events';
import { createSecureServer } from 'node:http2';
import { text as readText } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { client } from '../../support/http-client.ts';
import { makeCertificate } from '../../support/servers/certificate.ts';
import { recordingSite } from '../../support/servers/recorder.ts';

const post = { method: 'POST', body: 'q=Öl' };

test('a POST takes a new connection, and is not repeated when that is dropped', async () => {
  const { url, seen, requests } = await recordingSite(({ method, socket }, response) =>
    method === 'POST' ? socket.destroy() : response.end('ok'),
  );
  const { text } = client();
  await text(url());
  await expect(text(url(), post)).rejects.toMatchObject({ code: 'reset' });
  expect(seen).toEqual(['GET /', 'POST / q=Öl']);
  expect(requests[1].socket).not.toBe(requests[0].socket);
});

test('over HTTP/2 a POST carries its body, and is not repeated when the shared connection is dropped', async () => {
  const { key, cert } = makeCertificate('DNS:site.test');
  const seen = [];
  const server = createSecureServer({ key, cert }, async (request, response) => {
    seen.push(`${request.method} ${await readText(request)}`);
    if (request.url === '/drop') request.stream.session.destroy();
    else response.end('ok');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const origin = `https://site.test:${(server.address() as { port: number }).port}`;
  const { text } = client({ ca: cert });
  expect(await text(origin, post)).toBe('ok');
  expect(await text(origin, { method: 'POST' })).toBe('ok');
  await expect(text(`${origin}/drop`, post)).rejects.toMatchObject({ code: 'reset' });
  expect(seen).toEqual(['POST q=Öl', 'POST ', 'POST q=Öl']);
});
