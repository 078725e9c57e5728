import type { Page } from 'playwright-core';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { launchChromium } from '../../support/browser/chromium.ts';
import { circleNamed, crawl, drag, middleOf, pick } from '../../support/browser/stalker-screen.ts';
import { startSite } from '../../support/servers/site.ts';

const hang = (_request, response) => response.writeHead(200, { 'content-type': 'text/html' }).write('<p>');
const prose = (length: number) => 'The tide comes in. '.repeat(length / 19);
const site = await startSite({
  '/': '<title>Harbour</title><IOD4 SHOUT="Ahoy"><a href=/tides>Tides</a><a href=/quay>Quay</a><a href=/wreck>Wreck</a>',
  '/tides': '<title>Tides</title><IOD4 SHOUT="High water">',
  '/quay': '<title>Quay</title><p>Moorings',
  '/log': `<title>Log</title><p>${prose(50_000)}<p>Last entry`,
  '/atlas': `<title>Atlas</title><p>${prose(70_000)}<p>Last plate`,
  '/trip/': '<title>Trip</title><a href=one>One</a><a href=/quay>Out of the folder</a>',
  '/trip/one': '<title>Day one</title><a href=two>Two</a>',
  '/trip/three': '<title>Day three</title><a href=four>Too deep</a>',
});
const at = (path: string) => site.url(path, 'harbour.test');
const browser = await launchChromium();
await browser.allow('harbour.test');
afterAll(() => Promise.all([browser.close(), site.stop()]));
let page: Page;
beforeEach(async () => {
  page = await browser.openApp('stalker');
  return () => browser.closeTabs();
});

const pane = (name: string) => page.getByRole('region', { name, exact: true });
const button = (name: string) => page.getByRole('button', { name, exact: true });
const shows = (name: string, text: string) => expect.poll(() => pane(name).textContent()).toContain(text);
async function crawled(summary: string) {
  await shows('Crawler', summary);
  await page.waitForSelector('.stage-bar:not([data-running])');
  await page.waitForSelector('.map-surface[aria-busy=false]');
}

/** Runs in the page: the titles in the tab's stored map. */
async function storedTitles() {
  const answer = (request) =>
    new Promise<never>((done) => request.addEventListener('success', () => done(request.result)));
  const database = await answer(indexedDB.open('sitewake'));
  const chunks = await answer(database.transaction('mapChunks').objectStore('mapChunks').getAll());
  database.close();
  const own = chunks.filter(({ map }) => map === sessionStorage.getItem('stalker-map'));
  return own.flatMap(({ pages }) => pages.map(({ title }) => title));
}
const stored = (...titles: string[]) =>
  expect.poll(() => page.evaluate(storedTitles)).toEqual(expect.arrayContaining(titles));

test('a crawl that is stopped, or cut off by a reload, continues within its bounds and asks for no page twice', async () => {
  site.routes['/trip/two'] = hang;
  await page.getByLabel('How far to go').selectOption('section');
  await page.getByLabel('How deep to go').selectOption('4');
  await crawl(page, at('/trip/'));
  await stored('Trip', 'Day one');
  await page.reload();
  await crawled('2 pages');

  site.requests.length = 0;
  const asked = () => site.requests.map(({ url }) => url).filter((url) => /^\/(trip\/(\w{3,5})?|quay)$/.test(url));
  await button('Continue').click();
  await expect.poll(asked).toEqual(['/trip/two']);
  await button('Stop').dblclick();
  site.routes['/trip/two'] = '<title>Day two</title><a href=three>Three</a><a href=./>Back</a>';
  await button('Continue').click();
  await crawled('4 pages');
  expect(asked()).toEqual(['/trip/two', '/trip/two', '/trip/three']);
  await expect.poll(() => button('Continue').count()).toBe(0);
});

test('each tab gets its own map back after a reload, and a new tab shows the latest', async () => {
  await crawl(page, at('/'));
  await crawled('3 pages');
  await stored('Tides', 'Quay');
  const first = page;
  page = await browser.openApp('stalker');
  await crawled('3 pages');
  await crawl(page, at('/quay'));
  await crawled('1 page');
  page = first;
  await page.bringToFront();
  await page.reload();
  await crawled('3 pages');
  await expect.poll(() => page.getByLabel('Address to crawl').inputValue()).toBe(at('/'));

  await button('Map menu').click();
  await pick(page, 'Clear the map');
  await shows('Map', 'Open a saved map');
  await page.reload();
  await shows('Map', 'Open a saved map');
});

test("the shout is the selected page's, and with none selected the first page's", async () => {
  const shout = () => page.locator('.shout').innerText();
  await crawl(page, at('/'));
  await crawled('3 pages');
  expect(await shout()).toBe('Ahoy');
  await circleNamed(page, 'tides');
  await expect.poll(shout).toBe('High water');
  await circleNamed(page, 'quay');
  await expect.poll(shout).toContain('Drag on the background');
  await page.getByRole('application').press('Escape');
  await expect.poll(shout).toBe('Ahoy');
});

test("the HTML Stream shows 60,000 characters of this map's source, and all of a dropped circle's", async () => {
  await crawl(page, at('/log'));
  await shows('HTML Stream', 'Last entry');
  await button('Hold').click();
  await crawl(page, at('/atlas'));
  await shows('HTML Stream', '<title>Atlas');
  expect(await pane('HTML Stream').locator('pre').textContent()).toHaveLength(at('/atlas').length + 60_000);

  await page.waitForSelector('.map-surface[aria-busy=false]');
  await drag(page, await circleNamed(page, 'atlas'), await middleOf(pane('HTML Stream')));
  await pane('HTML Stream').getByText('Show more').click();
  await shows('HTML Stream', 'Last plate');

  await crawl(page, at('/quay'));
  await shows('HTML Stream', 'Moorings');
  expect(await pane('HTML Stream').textContent()).not.toContain('tide');
});

test("on a small screen the Crawler's counts are seen whole", async () => {
  await page.setViewportSize({ width: 1024, height: 600 });
  await crawl(page, at('/'));
  await crawled('1 broken');
  const hidden = (selector: string) =>
    page
      .locator(selector)
      .evaluate((each) => [each.scrollWidth - each.clientWidth, each.scrollHeight - each.clientHeight]);
  expect(await hidden('.crawler')).toEqual([0, 0]);
  expect(await hidden('.crawler-status > :first-child')).toEqual([0, 0]);
});

test("circles go to the site's one stash, however fast they come and after Reset layout", async () => {
  await crawl(page, at('/'));
  await crawled('3 pages');
  for (const name of ['tides', 'quay']) {
    await drag(page, await circleNamed(page, name), await middleOf(pane('Stash')));
    await expect.poll(() => pane('Stash').locator('.circle').last().innerText()).toMatch(new RegExp(name, 'i'));
    await button('Reset layout').click();
  }
  await shows('Stash', '2 links');
  await page.getByLabel('Which stash').selectOption('');
  await drag(page, await circleNamed(page, 'wreck'), await middleOf(pane('Stash')));
  await shows('Stash', '3 links');
  expect(await page.getByLabel('Which stash').getByText('harbour.test').count()).toBe(1);
});
