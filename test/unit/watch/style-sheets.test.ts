import { expect, test } from 'vitest';
import { replyWith } from '../../../shared/net/fetcher.ts';
import { collectSheets, fetchSheet } from '../../../shared/watch/style-sheets.ts';
import { snapshot } from '../../support/compare.ts';

const PAGE = 'https://shop.test/list/';
const secrets = { login: { user: 'skipper', password: 's3cret' }, headers: { 'x-key': 'k' } };

async function fetched(url: string, contentType = 'text/css') {
  const requests = [];
  const fetcher = (cookies: boolean) => async (request) => {
    requests.push({ cookies, login: request.login, key: request.headers['x-key'] });
    return replyWith(request.url, new TextEncoder().encode('a { background: url(../é.png) }'), contentType);
  };
  const fetchers = { withSession: fetcher(true), anonymous: fetcher(false) };
  return { css: await fetchSheet(url, { watch: { url: PAGE, name: '' }, secrets }, PAGE, fetchers), requests };
}

test('only the watch’s own origin is sent its cookies, password and headers', async () => {
  expect(await fetched('https://shop.test/css/a.css')).toEqual({
    css: 'a { background: url(https://shop.test/%C3%A9.png) }',
    requests: [{ cookies: true, login: secrets.login, key: 'k' }],
  });
  expect((await fetched('https://cdn.test/a.css')).requests).toEqual([{ cookies: false }]);
});

test('a public page’s sheet at a private address is not asked for, and a page is no sheet', async () => {
  expect(await fetched('http://127.0.0.1/a.css')).toEqual({ requests: [] });
  expect((await fetched('https://shop.test/gone.css', 'text/html')).css).toBeUndefined();
});

test('imports are followed from style elements too, and an endless chain of them ends', async () => {
  const page = snapshot('<style>@import "0.css";</style>');
  const sheets = await collectSheets(page, async (url) => `@import "${url}x"; @import "${PAGE}0.css";`);
  expect(sheets.size).toBe(100);
});
