import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { site } from '../../support/http-client.ts';
import { recordingSite } from '../../support/servers/recorder.ts';
import { watchList } from '../../support/watch-list.ts';

const results = (text = 'Oak oars') => `<h1>Results</h1><p>${text} are for sale at the pier.</p>`;

test('a POST is sent once a check, unconditionally, and another body starts afresh', async () => {
  let link = '/a/oak';
  const api = await recordingSite((_, response, body) =>
    response.setHeader('etag', '"1"').end(`${results(body)}<p><a href="${link}">The best offer</a></p>`),
  );
  const list = watchList(`URL = ${api.url()}\nmethod = post\nBody = {"q": "Öl"}`);
  expect((await list.check()).statuses).toEqual(['new']);
  // Where only an address changes, a GET is sent a second time.
  link = '/a/ash';
  expect((await list.check()).statuses).toEqual(['changed']);
  writeFileSync(join(list.home, 'url.list'), `URL = ${api.url()}\nBody = q=rope`);
  expect((await list.check()).statuses).toEqual(['new']);
  expect(api.seen).toEqual(['POST / {"q": "Öl"}', 'POST / {"q": "Öl"}', 'POST / q=rope']);
  expect(api.requests.map(({ headers }) => [headers['content-type'], headers['if-none-match']])).toEqual([
    ['application/json', undefined],
    ['application/json', undefined],
    ['application/x-www-form-urlencoded', undefined],
  ]);
});

test('only its own Retry repeats a POST', async () => {
  const api = await recordingSite((_, response) => response.writeHead(500).end());
  await watchList(
    `Retry = 3\n\nURL = ${api.url('/a')}\nBody = a\n\nURL = ${api.url('/b')}\nBody = b\nRetry = 1`,
  ).check();
  expect(api.seen.sort()).toEqual(['POST /a a', 'POST /b b', 'POST /b b']);
});

test.for([
  [302, 'own', ['GET /next'], 'new'],
  [303, 'other', ['GET /next'], 'new'],
  [307, 'own', ['POST /next key=hunter2'], 'new'],
  [307, 'other', [], 'failed'],
  [308, 'other', [], 'failed'],
  [301, 'own', [], 'failed'],
] as const)('a POST that gets %i to its %s origin leads to %j', async ([status, where, next, outcome]) => {
  const other = await recordingSite((_, response) => response.end(results()));
  const location = where === 'own' ? '/next' : other.url('/next');
  const own = await recordingSite(({ url }, response) =>
    url === '/' ? response.writeHead(status, { location }).end() : response.end(results()),
  );
  const { statuses, stdout, stderr } = await watchList(`URL = ${own.url()}\nBody = key=hunter2`).check();
  expect([statuses, [...own.seen, ...other.seen]]).toEqual([[outcome], ['POST / key=hunter2', ...next]]);
  expect(stdout + stderr).not.toContain('hunter2');
});

test('a refresh after a POST is followed by a GET', async () => {
  const api = await recordingSite(({ url }, response) =>
    response.end(url === '/' ? '<meta http-equiv=refresh content="0;url=/found">' : results()),
  );
  expect((await watchList(`URL = ${api.url()}\nBody = q=1`).check()).statuses).toEqual(['new']);
  expect(api.seen).toEqual(['POST / q=1', 'GET /found']);
});

test('a default login reaches a POST after a challenge to a GET, and no site that does not ask', async () => {
  const open = await recordingSite((_, response) => response.end(results()));
  const locked = await recordingSite(({ headers }, response) =>
    headers.authorization ? response.end(results()) : response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
  );
  const list = watchList(`Auth = ann:pw\n\nURL = ${locked.url()}\nBody = q=1\n\nURL = ${open.url()}\nBody = q=1`);
  expect((await list.check()).statuses).toEqual(['new', 'new']);
  expect(locked.seen).toEqual(['GET /', 'POST / q=1']);
  expect(open.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
});

test('an exported POST is not sent without its body', async () => {
  const api = await site();
  const { watches } = await watchList(`URL = ${api.url()}\nMethod = POST\nBody = (not exported)`).check();
  expect([watches[0].code, api.requests.length]).toEqual(['no-body', 0]);
});

test('Cookies sends a file’s cookies to their own site, from the watches that name it', async () => {
  const { url, requests } = await site({ '*': results() });
  const jar = '127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t7\r\n.other.test\tTRUE\t/\tFALSE\t0\tkey\t8\r\n';
  const list = watchList(`URL = ${url('/in')}\nCookies = jar.txt\n\nURL = ${url('/out')}`, {
    files: { 'jar.txt': jar },
  });
  await list.check();
  const cookies = Object.fromEntries(requests.map((request) => [request.url, request.headers.cookie]));
  expect(cookies).toEqual({ '/in': 'id=7', '/out': undefined });
  expect(readFileSync(join(list.home, 'jar.txt'), 'utf8')).toBe(jar);
  const missing = await watchList(`URL = ${url()}\nCookies = gone.txt`).start();
  expect(missing.stderr).toMatch(/line 1: Cookies: .*gone\.txt/);
});

test('a run leaves out the watches that are outside their hours, and says so', async () => {
  const { url, requests } = await site({ '*': results() });
  const hours = (from) =>
    [from, from + 4].map((hour) => `${(new Date().getUTCHours() + hour) % 24}:00`.padStart(5, '0'));
  const list = watchList(`TimeZone = UTC

    URL = ${url('/now')}
    During = ${hours(22).join('-')}

    URL = ${url('/later')}
    During = ${hours(6).join('-')}`);
  expect((await list.start()).stdout).toMatch(/Left out 1 page.*\nChecked 1 page: 1 new/);
  expect(requests.map((request) => request.url)).toEqual(['/now']);
});

test('Telegram gets plain text, after the pause that it asks for, and its token is never printed', async () => {
  const page = await site({ '/': results() });
  const refusals = [
    { error_code: 400, description: 'Bad Request: chat not found' },
    { error_code: 429, description: 'Too Many Requests: retry after 1', parameters: { retry_after: 1 } },
  ];
  const messages = [];
  const telegram = await recordingSite((_, response, body) => {
    const refusal = refusals.shift();
    if (!refusal) messages.push(JSON.parse(body));
    response.writeHead(refusal?.error_code ?? 200).end(JSON.stringify({ ok: !refusal, ...refusal }));
  });
  const hook = telegram.url('/bot123:hunter2/sendMessage?chat_id=-100&message_thread_id=7');
  const list = watchList(`URL = ${page.url()}\nName = Pier\nWebhook = ${hook}`);
  await list.check();
  page.routes['/'] = results() + Array.from({ length: 300 }, (_, n) => `<p>Lot ${n} has *ash* oars</p>`).join('');
  const { stdout, stderr } = await list.check();
  expect(stderr).toContain('chat not found');
  expect(stdout + stderr).not.toContain('hunter2');
  await list.check();
  const text = expect.stringMatching(/^Pier has changed\n.*\*ash\*/s);
  expect(messages).toEqual([
    { chat_id: '-100', message_thread_id: 7, text, link_preview_options: { is_disabled: true } },
  ]);
  expect(messages[0].text.length).toBeLessThanOrEqual(4096);
});
