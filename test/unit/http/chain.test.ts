import { execFileSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { client, site } from '../../support/http-client.ts';
import { need } from '../../support/prerequisites.js';
import { scratch } from '../../support/scratch.ts';

const CA = 'basicConstraints=critical,CA:TRUE';

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** A site that sends only its own certificate. Each certificate names the address of its issuer's. */
async function siteBehind(intermediates: string[]) {
  const [folder, issuers] = [scratch(), await site()];
  const read = (file) => readFileSync(join(folder, file), 'utf8');
  const chain = [CA, ...intermediates, 'subjectAltName=DNS:site.test'];
  for (const [level, extension] of chain.entries()) {
    const by = level - 1;
    const signed = `-CA ${by}.pem -CAkey ${by}.key -addext authorityInfoAccess=caIssuers;URI:${issuers.url(`/${by}`, 'ca.test')}`;
    const request = `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=level${level} -keyout ${level}.key -out ${level}.pem -addext ${extension}`;
    need('openssl');
    execFileSync('openssl', (level ? `${request} ${signed}` : request).split(' '), { cwd: folder, stdio: 'pipe' });
    issuers.routes[`/${level}`] = (_, response) => response.end(new X509Certificate(read(`${level}.pem`)).raw);
  }
  const own = { key: read(`${chain.length - 1}.key`), cert: read(`${chain.length - 1}.pem`) };
  const port = await listen(createHttpsServer(own, (_, reply) => reply.setHeader('connection', 'close').end('page')));
  return { url: `https://site.test:${port}/`, port, root: read('0.pem'), issuers };
}

test('missing intermediates are fetched once, without the login, and the name is still checked', async () => {
  const { url, root, issuers } = await siteBehind([CA, CA]);
  const { text } = client({ ca: root });
  expect([await text(url, { login: { user: 'a', password: 'b' } }), await text(url)]).toEqual(['page', 'page']);
  expect(issuers.requests.map(({ url, headers }) => headers.authorization ?? url)).toEqual(['/2', '/1']);
  await expect(text(url.replace('site.', 'other.'))).rejects.toThrow('made for another name');
});

test('a fetched certificate is not trusted itself', async () => {
  for (const intermediates of [[], [CA]]) {
    await expect(client().text((await siteBehind(intermediates)).url)).rejects.toThrow('not signed by a known');
  }
});

test.each([[['basicConstraints=CA:FALSE']], [[`${CA},pathlen:0`, CA]]])('%s may not sign', async (intermediates) => {
  const { url, root } = await siteBehind(intermediates);
  await expect(client({ ca: root }).text(url)).rejects.toMatchObject({ code: 'bad-certificate' });
});

test.each([
  ['127.0.0.1', 0],
  ['203.0.113.8', 1],
])("a public site's issuer at %s is asked %i times", async (issuerAddress, times) => {
  const { url, port, root } = await siteBehind([CA]);
  // The public addresses are only judged: every connection goes to this proxy.
  const asked = [];
  const proxy = createServer((request, response) => asked.push(request.url) && response.writeHead(404).end());
  proxy.on('connect', (_, socket) => {
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  const resolve = async (name) => [{ address: name === 'site.test' ? '203.0.113.7' : issuerAddress, family: 4 }];
  const { text } = client({ ca: root, resolve, proxy: `127.0.0.1:${await listen(proxy)}` });
  await expect(text(url)).rejects.toMatchObject({ code: 'bad-certificate' });
  expect(asked).toHaveLength(times);
});
