import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { unzipSync } from 'fflate';
import { afterAll, test } from 'vitest';
import type { WatchRow } from '../../../extension/storage/tables/watches.ts';
import { launchChromium } from '../../support/browser/chromium.ts';
import {
  article,
  askStore,
  checkNow,
  editWatch,
  highlights,
  openChange,
  save,
  statusIn,
} from '../../support/browser/watch-screens.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';

const BANNER = '<p>Our summer sale starts on Monday</p>';
const shop = (title: string, middle: string) => article(title, `<p>Holds two litres.</p>${middle}<p>Free delivery</p>`);
const site = await startSite({
  '/kettle': shop('Kettle', '<p>£49.00</p>'),
  '/counter': shop('Counter', '<p>1042</p>'),
});

// A profile in which release 0.1.0 picked the price of /kettle, and ignored the counter of /counter.
const stored = unzipSync(readFileSync(resolve(import.meta.dirname, '../../fixtures/formats/chromium-picks-1.zip')));
const profile = Object.fromEntries(Object.entries(stored).map(([name, bytes]) => [`profile/Default/${name}`, bytes]));
const browser = await launchChromium({ home: scratch(profile), port: site.port });
await browser.allow('harbour.test');
const list = await browser.openApp('watches');
await list.evaluate(`chrome.permissions.request({ origins: ['http://harbour.test/*'] })`);
afterAll(() => Promise.all([browser.close(), site.stop()]));

async function show(path: string) {
  const rows = await askStore<WatchRow[]>(list, 'watches', 'getAll()');
  return browser.openApp(`watches/${rows.find(({ watch }) => watch.url.endsWith(path)).id}`);
}

test('a picked price is followed past a banner and a redesign, and is lost when it is gone', async () => {
  site.routes['/pan'] = shop('Pan', '<p>£20.00</p>');
  const live = await browser.open('http://harbour.test/pan');
  const popup = await browser.clickToolbar(live);
  await popup.getByRole('button', { name: 'Choose parts' }).click({ noWaitAfter: true });
  await live.getByText('Watching the whole page').waitFor();
  // A double click picks once.
  await live.getByText('£20.00').dblclick();
  await live.getByRole('button', { name: 'Save' }).click();
  await live.getByText('Watching 1 part. Checks run').waitFor();

  const app = await show('/pan');
  site.routes['/pan'] = shop('Pan', `${BANNER}<p>£18.00</p>`);
  await checkNow(app);
  await highlights(await openChange(browser, app)).toEqual(['18.00']);
  await statusIn(app).toBe('Watching');

  const redesigned = (price: string) =>
    article(
      'Pan',
      `<div class=product><p>Holds two litres.</p>${price}<small>Free delivery</small></div>
      <h2>Also bought</h2><div class=card><h3>Lid</h3><b class=price>£5.00</b></div>`,
    );
  site.routes['/pan'] = redesigned('<b class=price>£18.00</b>');
  await checkNow(app);
  await app.getByText('No change', { exact: true }).waitFor();
  site.routes['/pan'] = redesigned('');
  await checkNow(app);
  await statusIn(app).toBe('Region lost');

  await editWatch(app, 'Regions', { 'Watch only': '.price' });
  await statusIn(app).not.toBe('Region lost');
  site.routes['/pan'] = redesigned('<b class=price>£17.00</b>');
  await checkNow(app);
  await highlights(await openChange(browser, app)).toEqual(['£17.00', '£5.00']);
});

test('a price that the first release picked gains its traits, until it is made plain CSS', async () => {
  const app = await show('/kettle');
  site.routes['/kettle'] = shop('Kettle', `${BANNER}<p>£49.00</p>`);
  await checkNow(app);
  await app.getByText('No change', { exact: true }).waitFor();
  site.routes['/kettle'] = shop('Kettle', `${BANNER}<p>£39.00</p>`);
  await checkNow(app);
  await highlights(await openChange(browser, app)).toEqual(['39.00']);

  await app.getByRole('button', { name: 'Edit', exact: true }).click();
  await app.locator('summary', { hasText: 'Regions' }).click();
  await app.getByText('“£39.00” after').waitFor();
  await app.getByRole('button', { name: 'Use as plain CSS' }).click();
  await save(app);
  site.routes['/kettle'] = shop('Kettle', `${BANNER}<p>£29.00</p>`);
  await checkNow(app);
  await app.getByText('No change', { exact: true }).waitFor();
});

test('a counter that the first release ignored stays ignored below a new paragraph', async () => {
  const app = await show('/counter');
  site.routes['/counter'] = shop('Counter', '<p>Closed on Monday</p><p>1.1K</p>');
  await checkNow(app);
  await highlights(await openChange(browser, app)).toEqual(['Closed on Monday']);
});
