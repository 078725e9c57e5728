import { expect, test, vi } from 'vitest';
import { refuseSeparateLogin, replaceCookie } from '../../../extension/background/jobs/cookies.ts';
import { openCookies } from '../../../native-host/http/cookies.ts';

const browser = vi.hoisted(() => ({ tabs: { get: vi.fn() }, cookies: { getAll: vi.fn(), set: vi.fn() } }));
vi.mock('webextension-polyfill', () => ({ default: browser }));

test('only a new value from a site that is sent the cookie counts as a replacement', () => {
  const replaced = [];
  const jar = openCookies([{ name: 'id', value: '1', domain: '.club.test', secure: true }], (cookie) =>
    replaced.push(cookie),
  );
  const attributes = 'Domain=club.test; Path=/; Secure';
  jar.keep(`id=foreign; ${attributes}`, 'https://other.test/');
  jar.keep(`id=1; ${attributes}`, 'https://club.test/');
  jar.keep(`id=2; ${attributes}`, 'https://www.club.test/');
  jar.keep(`id=plain; ${attributes}`, 'http://club.test/');
  jar.keep(`id=deleted; Max-Age=0; ${attributes}`, 'https://club.test/');
  expect(replaced).toEqual([{ name: 'id', domain: 'club.test', path: '/', previous: '1', value: '2' }]);
});

test('a cookie that the browser has changed since the run began stays', async () => {
  const cookie = { name: 'id', domain: 'club.test', path: '/' };
  browser.cookies.getAll.mockResolvedValue([{ ...cookie, hostOnly: true, value: 'newer' }]);
  await replaceCookie({ ...cookie, previous: 'older', value: 'guest' });
  expect(browser.cookies.set).not.toHaveBeenCalled();
});

test.each([{ incognito: true }, { cookieStoreId: 'firefox-container-1' }])(
  'the login of a tab with %j is refused',
  async (tab) => {
    browser.tabs.get.mockResolvedValue(tab);
    await expect(refuseSeparateLogin(1)).rejects.toThrow('ordinary tab');
  },
);
