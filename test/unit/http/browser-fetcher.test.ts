import { expect, test } from 'vitest';
import { permittedFetcher } from '../../../extension/net/permitted-fetcher.ts';
import { redirect, site } from '../../support/http-client.ts';

const fetcher = permittedFetcher({ cookies: false, hasAccess: () => true });
const login = { user: 'ann', password: 'secret' };
const BASIC = `Basic ${btoa('ann:secret')}`;
const asking = (challenges) => (_, response) => response.writeHead(401, { 'www-authenticate': challenges }).end();
const sent = (server) => server.requests.map(({ url, headers }) => [url, headers.authorization]);

test('in the extension, a default password answers only a Basic challenge from its own site', async () => {
  const locked = asking(['Negotiate', 'basic realm="crew"']);
  const away = await site({ '/': locked });
  const home = await site({
    '/open': 'page',
    '/token': asking('Bearer realm="a, Basic b"'),
    '/digest': asking('Digest realm="crew", nonce="1"'),
    '/away': redirect(away.url()),
    '/locked': locked,
  });
  const paths = ['/open', '/token', '/digest', '/away', '/locked'];
  for (const path of paths) (await fetcher({ url: home.url(path), login: { ...login, inherited: true } })).discard();
  expect(sent(home)).toEqual([...paths.map((path) => [path, undefined]), ['/locked', BASIC]]);
  expect(sent(away)).toEqual([['/', undefined]]);
});

test("a watch's own password is sent with the first request", async () => {
  const home = await site({ '/': 'page' });
  (await fetcher({ url: home.url(), login })).discard();
  expect(sent(home)).toEqual([['/', BASIC]]);
});
