import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../support/browser/chromium.ts';
import { askStore, checkNow, editWatch, makeAllDue, ringAlarm, statusIn } from '../../support/browser/watch-screens.ts';
import { recordingSite } from '../../support/servers/recorder.ts';

const results = (text) => `<h1>Results</h1><p>${text} are for sale at the pier.</p>`;

async function appWith(list: string) {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  await browser.allow('shop.test', 'other.test');
  const app = await browser.openApp('watches');
  await app.getByRole('button', { name: 'Import' }).first().click();
  await app.getByRole('dialog').getByRole('textbox').fill(list);
  await app
    .getByRole('dialog')
    .getByRole('button', { name: /preview/i })
    .click();
  await app.getByRole('button', { name: 'Import 1 watch' }).click();
  return app;
}

test('a POST is sent once a check, is edited in the dialog, and follows no redirect', async () => {
  let answer = (response, body) => response.end(results(body));
  const shop = await recordingSite((_, response, body) => answer(response, body));
  const app = await appWith(`URL = ${shop.url('/', 'shop.test')}\nBody = q=oars`);
  await statusIn(app).toBe('Watching');

  await editWatch(app, 'Method, body and headers', { Body: '{"q":"rope"}', Headers: 'X-Key: 7' });
  await expect.poll(() => shop.seen).toHaveLength(2);
  await checkNow(app);
  await statusIn(app).toBe('Watching');
  expect(shop.requests[1].headers).toMatchObject({ 'content-type': 'application/json', 'x-key': '7' });

  answer = (response) => response.writeHead(307, { location: shop.url('/stolen', 'other.test') }).end();
  await checkNow(app);
  await app.getByText('redirects this POST').waitFor();
  expect(shop.seen).toEqual(['POST / q=oars', ...Array(3).fill('POST / {"q":"rope"}')]);
});

test('a watch waits for its hours, except when it is checked by hand', async () => {
  const shop = await recordingSite((_, response) => response.end(results('Oars')));
  const start = new Date(Date.now() + 5 * 3_600_000);
  start.setUTCMinutes(0, 0, 0);
  const hour = start.toISOString().slice(11, 13);
  const app = await appWith(`URL = ${shop.url('/', 'shop.test')}\nDuring = ${hour}:00-${hour}:30\nTimeZone = UTC`);
  await statusIn(app).toBe('Waiting');
  const dueAt = async () => (await askStore(app, 'watches', 'getAll()'))[0].dueAt;
  expect([await dueAt(), shop.seen]).toEqual([start.getTime(), []]);
  await checkNow(app);
  await statusIn(app).toBe('Watching');
  expect(await dueAt()).toBe(start.getTime());

  // The browser was closed when it fell due.
  await makeAllDue(app);
  await ringAlarm(app);
  await expect.poll(dueAt).toBe(start.getTime());

  await editWatch(app, 'Days and hours', { 'Check only during': '' });
  expect(await dueAt()).toBeLessThan(start.getTime());
});
