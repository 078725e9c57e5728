import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseCookieFile } from '../../../native-host/http/cookie-file.ts';
import { isPrivateHost } from '../../../shared/net/private-address.ts';
import { client, redirect, site } from '../../support/http-client.ts';

const login = { user: 'ann', password: 'sécret' };
const BASIC = `Basic ${Buffer.from('ann:sécret').toString('base64')}`;
const sent = (server, name) => server.requests.map((request) => request.headers[name]);

describe('logins and headers', () => {
  test('they stay with their origin across redirects', async () => {
    const away = await site();
    const home = await site({ '/': redirect(away.url()), '/back': 'home' });
    away.routes['/'] = redirect(home.url('/back'));
    const { text } = client({ site: { origin: home.url(), headers: { 'X-Site': 'one' } } });
    await text(home.url(), { login, headers: { 'x-key': 'two', 'if-none-match': '"e"' } });
    for (const { headers } of home.requests) {
      expect(headers).toMatchObject({ authorization: BASIC, 'x-site': 'one', 'x-key': 'two' });
    }
    expect(Object.keys(away.requests[0].headers).join()).not.toMatch(/authorization|x-/);
    expect(sent(away, 'if-none-match')).toEqual(['"e"']);
  });

  test('a login in the address is used, serves the whole crawl, and is not repeated in the reply', async () => {
    const home = await site({ '*': 'page' });
    const url = home.url('/', 'ann:s%C3%A9cret@127.0.0.1');
    expect((await client().fetch({ url })).url).toBe(home.url());
    await client({ crawlFrom: url }).text(home.url('/next'));
    expect(sent(home, 'authorization')).toEqual([BASIC, BASIC]);
  });

  test('an inherited login waits for a Basic challenge from its own site', async () => {
    const asking = (challenges) => (_, response) => response.writeHead(401, { 'www-authenticate': challenges }).end();
    const locked = asking(['Negotiate', 'basic realm="crew"']);
    const away = await site({ '/': locked });
    const home = await site({
      '/open': 'page',
      '/token': asking('Bearer realm="a, Basic b"'),
      '/locked': locked,
      '/away': redirect(away.url()),
    });
    const { text } = client();
    for (const path of ['/open', '/token', '/away', '/locked'])
      await text(home.url(path), { login: { ...login, inherited: true } });
    expect(sent(home, 'authorization')).toEqual([undefined, undefined, undefined, undefined, BASIC]);
    expect(sent(away, 'authorization')).toEqual([undefined]);
  });

  test('a header cannot smuggle another in', async () => {
    const failing = client().text((await site()).url(), { headers: { a: 'b\r\nc: d' } });
    await expect(failing).rejects.toMatchObject({ code: 'bad-header' });
  });

  test('the wire log shows the conversation without its secrets', async () => {
    const home = await site({ '/': redirect('/next', { 'set-cookie': 'id=hush' }), '/next': 'page' });
    const lines = [];
    await client({ wire: (line) => lines.push(line) }).text(home.url(), { login, headers: { 'x-key': 'hush' } });
    expect(lines).toEqual(
      expect.arrayContaining([`C 127.0.0.1:${home.port}`, 'S GET /next', 'S cookie: ***', 'R 200 for /next']),
    );
    expect(lines.join()).not.toMatch(/hush|Basic/);
  });
});

describe('cookies', () => {
  test.each([false, true])('those set along the way go back to their host (forgetting: %s)', async (forgetCookies) => {
    const home = await site({ '/': redirect('/next', { 'set-cookie': ['a=1', 'b=2; Path=/else'] }), '/next': 'page' });
    const { text } = client({ forgetCookies });
    await text(home.url('/', 'one.test'));
    await text(home.url('/next', 'two.test'));
    await text(home.url('/next', 'one.test'));
    expect(sent(home, 'cookie')).toEqual([undefined, 'a=1', undefined, forgetCookies ? undefined : 'a=1']);
  });

  test('a cookie file is heeded for domain, security and expiry', async () => {
    const file = [
      '# Netscape HTTP Cookie File',
      '#HttpOnly_.site.test\tTRUE\t/\tFALSE\t0\twide\t1',
      'site.test\tFALSE\t/\tFALSE\t4000000000\tnarrow\t',
      'site.test\tFALSE\t/\tTRUE\t0\tsecure\t1',
      'site.test  false  /  false  1000  old  1',
      '127.0.0.1:80\tFALSE\t/\tFALSE\t\tnumeric\t1',
    ];
    const home = await site({ '/': 'page' });
    const { text } = client({ cookies: parseCookieFile(file.join('\r\n'), 'cookies.txt') });
    for (const host of ['site.test', 'a.site.test', 'other.test', '127.0.0.1']) await text(home.url('/', host));
    expect(sent(home, 'cookie')).toEqual(['wide=1; narrow=', 'wide=1', undefined, 'numeric=1']);
  });

  test('any cookie is read back, and any other text is refused by its line', () => {
    const word = fc.stringMatching(/^[!-~]{1,12}$/);
    fc.assert(
      fc.property(word, fc.array(word), (name, words) => {
        const value = words.join(' ');
        const line = `a.test\tFALSE\t/x y\tTRUE\t5\t${name}\t${value}`;
        expect(parseCookieFile(line, 'f')).toMatchObject([{ name, value, path: '/x y', secure: true }]);
        expect(() => parseCookieFile(`${line}\nx${name}`, 'f')).toThrow('f, line 2');
      }),
    );
  });
});

describe('a crawl that starts on a public address', () => {
  // The public name is only ever judged, or asked of a proxy on loopback.
  const crawlFrom = 'http://public.example/';
  const resolve = async (name) => [{ address: name === 'public.example' ? '203.0.113.7' : '127.0.0.1', family: 4 }];

  test('does not go on to loopback, by number or by name', async () => {
    const inner = await site({ '/': 'inner' });
    for (const host of ['127.0.0.1', '2130706433', '[::ffff:127.0.0.1]', 'inner.test']) {
      const failing = client({ crawlFrom, resolve }).text(inner.url('/', host));
      await expect(failing).rejects.toMatchObject({ code: 'private-address' });
    }
    expect(inner.requests).toEqual([]);
    expect(await client({ crawlFrom: 'http://start.test/', resolve }).text(inner.url())).toBe('inner');
  });

  test('is not redirected there, even through a proxy', async () => {
    const proxy = await site({ '*': redirect('http://inner.test/') });
    const failing = client({ crawlFrom, resolve, proxy: proxy.url() }).text(crawlFrom);
    await expect(failing).rejects.toMatchObject({ code: 'private-address' });
    expect(proxy.requests.map(({ url }) => url)).toEqual([crawlFrom]);
  });

  test('judges addresses by their spelling', () => {
    const judge = (hosts) => hosts.split(' ').filter((host) => isPrivateHost(new URL(`http://${host}`).hostname));
    const inner =
      '0 127.9.9.9 10.1.2.3 172.31.0.1 192.168.0.1 169.254.0.1 100.64.0.1 localhost a.localhost. [::] [::1] [fd00::1] [fe80::1] [::ffff:10.0.0.1] [::ffff:0:1] [64:ff9b::a00:1]';
    expect(judge(inner)).toEqual(inner.split(' '));
    expect(
      judge('203.0.113.7 172.32.0.1 100.128.0.1 10.example notlocalhost [2001:db8::1] [::ffff:203.0.113.7] [fd::1]'),
    ).toEqual([]);
  });
});
