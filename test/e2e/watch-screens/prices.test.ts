import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, expect, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import {
  addWatch,
  article,
  askStore,
  checkNow,
  editWatch,
  highlights,
  openChange,
  save,
  statusIn,
} from '../../support/browser/watch-screens.ts';
import { startSite } from '../../support/servers/site.ts';

const site = await startSite();
const browser = await launchChromium();
await browser.allow('shop.test');
afterEach(browser.closeTabs);
afterAll(() => Promise.all([browser.close(), site.stop()]));

let reviews = 10;
function product(price: number, availability = 'InStock') {
  const offers = { '@type': 'Offer', price, priceCurrency: 'EUR', availability: `https://schema.org/${availability}` };
  const data = JSON.stringify({ '@context': 'https://schema.org', '@type': 'Product', name: 'Ash oars', offers });
  return article(
    'Ash oars',
    `<script type="application/ld+json">${data}</script><p class="price">€${price}</p><p>${reviews++} reviews</p>`,
  );
}

async function checkPages(app: Page, path: string, pages: string[]) {
  for (const page of pages) {
    site.routes[path] = page;
    await checkNow(app);
  }
}

function figuresIn(viewer: Page) {
  return expect.poll(() => viewer.locator('.reading-history dd').allTextContents());
}

async function download(page: Page, button: string | RegExp) {
  const [file] = await Promise.all([page.waitForEvent('download'), page.getByRole('button', { name: button }).click()]);
  return file.path();
}

test('"Watch the price" leads to a fall, its alert and its chart', async () => {
  // The popup shows the price, and one click watches it.
  site.routes['/oars'] = product(129, 'OutOfStock');
  const popup = await browser.clickToolbar(await browser.open(site.url('/oars', 'shop.test')));
  await popup.getByText('€129, out of stock').waitFor();
  expect(await accessibilityViolations(popup)).toEqual([]);
  await popup.getByRole('button', { name: 'Watch the price' }).click();
  await popup.getByRole('button', { name: 'History' }).waitFor();
  const worker = await browser.worker();
  await worker.evaluate(`{
    globalThis.told = [];
    const { create } = chrome.notifications;
    chrome.notifications.create = (id, options, done) => (told.push(options.message), create(id, options, done));
  }`);

  // A new review is no news, and a fall is.
  const list = await browser.openApp('watches');
  const href = await list.getByRole('link', { name: 'Ash oars' }).last().getAttribute('href');
  const app = await browser.openApp(`watches/${href.split('/').at(-1)}`);
  await checkPages(app, '/oars', [product(129, 'OutOfStock'), product(89)]);
  const alert = '€129 → €89 (−31%), back in stock';
  const told = async () => (await worker.evaluate<string[]>('told')).filter((text) => !text.startsWith('Checks run'));
  await expect.poll(told).toEqual([alert]);
  await app.getByRole('img', { name: 'From 129 to 89' }).waitFor();

  // The change view has the same words, the chart and its extremes.
  const viewer = await openChange(browser, app);
  await viewer.getByRole('heading', { name: alert }).waitFor();
  await viewer.getByRole('img', { name: 'Chart of the history' }).locator('canvas').waitFor();
  await highlights(viewer).toEqual(['89']);
  await figuresIn(viewer).toEqual(['€89, in stock', '€89', '€129']);
  expect(await accessibilityViolations(viewer)).toEqual([]);
  const csv = readFileSync(await download(viewer, 'Export CSV'), 'utf8');
  expect(csv.replace(/^\d{4}-.*?Z/gm, 'TIME')).toBe(
    '\ufefftime,value,currency,availability\r\nTIME,129,EUR,out-of-stock\r\nTIME,89,EUR,in-stock\r\n',
  );
});

test('a limit shows the number as it is typed, opens as its alert, and its history outlives versions and a backup', async () => {
  const page = (price: number) => article('Rope', `<p class="price">$${price}</p><p>Ten metres of hemp.</p>`);
  site.routes['/rope'] = page(89.99);
  const app = await addWatch(browser, site.url('/rope', 'shop.test'));
  await statusIn(app).toBe('Watching');
  await app.getByRole('button', { name: 'Edit', exact: true }).click();
  await app.locator('summary', { hasText: 'Conditions' }).click();
  await app.getByLabel('goes below').fill('100');
  await app.getByText('Sitewake reads $89.99.').waitFor();
  await save(app);

  // A rise past the limit is quiet, and the fall opens from there.
  await checkPages(app, '/rope', [89.99, 150, 140, 99].map(page));
  const viewer = await openChange(browser, app);
  await viewer.getByRole('heading', { name: '$140 → $99 (−29%)' }).waitFor();
  await highlights(viewer, 'del').toEqual([expect.stringContaining('140')]);
  await figuresIn(viewer).toEqual(['$99', '$89.99', '$150']);

  // A backup brings back the readings, once.
  const readings = () => askStore(app, 'readings', 'getAll()');
  const before = await readings();
  const settings = await browser.openApp('settings');
  const backup = await download(settings, /^Save a backup/);
  await askStore(app, 'readings', 'clear()');
  for (const result of [/^Restored/, /is here already/]) {
    const chooser = settings.waitForEvent('filechooser');
    await settings
      .getByRole('button', { name: /^Restore/ })
      .first()
      .click();
    await (await chooser).setFiles(backup);
    await settings.getByText(result).waitFor();
    expect(await readings()).toEqual(before);
  }
});

test('a fall by some percent opens from its peak', async () => {
  site.routes['/sail'] = product(100);
  const app = await addWatch(browser, site.url('/sail', 'shop.test'));
  await statusIn(app).toBe('Watching');
  await editWatch(app, 'Conditions', { 'price and stock count': true, 'falls by': '20%' });
  await checkPages(
    app,
    '/sail',
    [100, 140, 130, 99].map((price) => product(price)),
  );
  const viewer = await openChange(browser, app);
  await viewer.getByRole('heading', { name: '€140 → €99 (−29%)' }).waitFor();
  await highlights(viewer, 'del').toContainEqual(expect.stringContaining('140'));
});

test('the popup offers the price on a shop’s page without markup, and not on an article that names a sum', async () => {
  site.routes['/news'] = article('New quay', '<p>The council has chosen a builder.</p><h2>A bill of €40,000</h2>');
  site.routes['/bell'] = article('Brass bell', '<div class="product-price">£24.50</div><button>Add to basket</button>');
  const shop = await browser.clickToolbar(await browser.open(site.url('/bell', 'shop.test')));
  await shop.getByText('£24.50').waitFor();

  const popup = await browser.clickToolbar(await browser.open(site.url('/news', 'shop.test')));
  await popup.getByRole('button', { name: 'Watch this page' }).waitFor();
  // The popup asked first, so it has its answer when this one comes.
  await popup.evaluate(`chrome.tabs.query({ active: true, currentWindow: true }).then(([{ id, url }]) =>
    chrome.runtime.sendMessage({ service: 'watch', method: 'priceInTab', params: { tabId: id, url } }))`);
  expect(await popup.getByRole('button', { name: 'Watch the price' }).count()).toBe(0);
});
