import { afterAll, expect, test } from 'vitest';
import { launchChromium } from '../../support/browser/chromium.ts';
import { addWatch, article, checkNow, openChange, statusIn } from '../../support/browser/watch-screens.ts';
import { startSite } from '../../support/servers/site.ts';

const site = await startSite();
const browser = await launchChromium();
await browser.allow('harbour.test');
afterAll(() => Promise.all([browser.close(), site.stop()]));
const serve = (type, body) => (_request, response) => response.writeHead(200, { 'content-type': type }).end(body());

test('a volatile link and a moved image raise no alert, and the watch and its timeline show them', async () => {
  let [visits, day] = [0, '03-04'];
  const elsewhere = site.url('/03-11/chart.png', 'other.test');
  site.routes['/'] = serve('text/html', () =>
    article('Marina', `<p><a href="/book/${++visits}">Book a berth</a><p><img alt="Chart" src="/${day}/chart.png">`),
  );
  for (const each of ['03-04', '03-11']) site.routes[`/${each}/chart.png`] = serve('image/png', () => 'A');
  site.routes['/03-18/chart.png'] = (_request, response) => response.writeHead(302, { location: elsewhere }).end();
  const app = await addWatch(browser, site.url('/', 'harbour.test'));
  await statusIn(app).toBe('Watching');
  day = '03-11';
  await checkNow(app);
  await app.getByText('1 address differs on every visit').click();
  await app.getByText(site.url('/book/*', 'harbour.test')).waitFor();
  await statusIn(app).toBe('Watching');

  const viewer = await openChange(browser, app);
  await viewer.getByRole('button', { name: 'Timeline' }).click();
  await viewer.getByRole('link', { name: /2 minor differences/ }).click();
  await viewer.getByText('2 minor differences, which raised no alert').click();
  await viewer.locator('.minor-changes li', { hasText: '03-11/chart.png' }).waitFor();
  await viewer.close();

  day = '03-18';
  await checkNow(app);
  await statusIn(app).toBe('Changed');
  expect(site.requests.filter(({ headers }) => headers.host.startsWith('other.test'))).toEqual([]);
});
