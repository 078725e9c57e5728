import { afterAll, expect, test } from 'vitest';
import { launchChromium } from '../../support/browser/chromium.ts';
import { addWatch, article, changeRows, checkNow } from '../../support/browser/watch-screens.ts';
import { startSite } from '../../support/servers/site.ts';

const site = await startSite({
  '/short': (_, response) => response.writeHead(302, { location: '/long' }).end(),
  '/long': article('Marina', '<p>Open all year</p>'),
});
const browser = await launchChromium();
await browser.allow('harbour.test');
afterAll(() => Promise.all([browser.close(), site.stop()]));

test('a watch sends its own User-Agent, also after a redirect, and no other request does', async () => {
  const app = await addWatch(browser, site.url('/short', 'harbour.test'));
  async function requestsAs(userAgent?: string) {
    await changeRows(
      app,
      'watches',
      `(row) => ({ ...row, watch: { ...row.watch, userAgent: ${JSON.stringify(userAgent)} } })`,
    );
    await checkNow(app);
    return site.requests.slice(-2).map(({ url, headers }) => `${url} ${headers['user-agent']}`);
  }
  expect(await requestsAs('Harbourbot/2')).toEqual(['/short Harbourbot/2', '/long Harbourbot/2']);
  expect((await requestsAs()).join()).not.toContain('Harbourbot');
});
