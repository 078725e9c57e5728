import type { Locator } from 'playwright-core';
import { afterAll, afterEach, expect, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import {
  choose,
  exported,
  headlinesIn,
  importFile,
  openBuilder,
  tableIn,
} from '../../support/browser/pluck-screens.ts';
import { startSite } from '../../support/servers/site.ts';
import { step } from '../../support/step.ts';

const site = await startSite();
const browser = await launchChromium();
await browser.allow('127.0.0.1');
afterAll(() => Promise.all([browser.close(), site.stop()]));
afterEach(() =>
  Promise.all(
    browser.context
      .pages()
      .slice(1)
      .map((page) => page.close()),
  ),
);

const TITLES = ['Night ferry returns', 'Harbour wall to be raised', 'Seals at the slip'];
const STYLE = `<style>body{font:16px system-ui} .card{position:relative;margin:12px;padding:12px;border:1px solid #ccc}
.cover,.title a::after,.stretched-link::after{content:'';position:absolute;inset:0;z-index:1}
.btn{background:#06c;color:#fff;padding:4px} .sr-only{position:absolute;width:1px;height:1px;overflow:hidden}
.above{position:relative;z-index:2;pointer-events:none}</style>`;
const CARDS: Record<string, (title: string, path: string, date: string) => string> = {
  'an empty absolute link': (title, path, date) =>
    `<a href="/news">News</a><h2>${title}</h2>${date}<a class="cover" href="${path}"><span class="sr-only">Read more</span></a>`,
  'a stretched ::after': (title, path, date) => `<h2 class="title"><a href="${path}">${title}</a></h2>${date}`,
  "Bootstrap's stretched-link": (title, path, date) =>
    `<h5>${title}</h5>${date} <a class="btn stretched-link" href="${path}">Read more</a>`,
  'a link under words that take no clicks': (title, path, date) =>
    `<a class="cover" href="${path}"></a><div class="above"><h2>${title}</h2>${date}</div>`,
};
const cardsPage = (heading: string, card, titles = TITLES, more = '') =>
  `<!doctype html><title>${heading}</title>${STYLE}${more}<main>${titles
    .map((title) => `<div class="card">${card(title, `/${title.length}`, `<time>${title.length} May</time>`)}</div>`)
    .join('\n')}</main>`;
const STRETCHED = CARDS['a stretched ::after'];

/** With the real pointer, since a locator refuses to click what is covered. */
async function pointAt(words: Locator, clickCount = 1) {
  await words.scrollIntoViewIfNeeded();
  const { x, y, height } = await words.boundingBox();
  await words.page().mouse.click(x + 12, y + height / 2, { clickCount });
}

test.for(Object.keys(CARDS))('the words under %s are picked, with their date and their link', async (kind) => {
  site.routes['/cards'] = cardsPage('Cards', CARDS[kind]);
  const app = await openBuilder(browser, site.url('/cards'));
  await pointAt(app.frameLocator('iframe').getByText(TITLES[0]));
  await tableIn(app).toEqual(TITLES);
  // A double click picks once.
  await pointAt(app.frameLocator('iframe').getByText('25 May'), 2);
  await expect
    .poll(() => app.locator('.matches tbody tr').last().locator('td').allTextContents())
    .toEqual([TITLES[2], '17 May', '/17', '']);
});

test("the watch's picker outlines the words under a card's link, and not the link", async () => {
  site.routes['/watched'] = cardsPage('Watched', CARDS["Bootstrap's stretched-link"]);
  const page = await browser.open(site.url('/watched'));
  const popup = await browser.clickToolbar(page);
  await popup.getByRole('button', { name: 'Choose parts' }).dispatchEvent('click');
  await page.getByRole('button', { name: 'Watch only' }).waitFor();
  await pointAt(page.getByText('19 May'));
  const [outline, date] = await Promise.all(
    [page.locator('.outline.chosen'), page.getByText('19 May')].map((each) => each.boundingBox()),
  );
  expect(Math.abs(outline.x - date.x) + Math.abs(outline.width - date.width)).toBeLessThan(8);
});

test('a long page arrives whole and in order, though it comes in parts', async () => {
  const numbers = [...Array(1500).keys()];
  const link = (kind: string, number: number) =>
    `<a href="/${kind}/${number}">${kind} ${number}</a><img src="" onerror="x()">`;
  const [rows, entries] = [
    numbers.map((n) => `<tr><td>${link('Row', n)}`),
    numbers.map((n) => `<li>${link('Entry', n)}`),
  ];
  site.routes['/long'] =
    `<!doctype html><table>${rows.join('')}</table><ul>${entries.join('')}</ul><p style="position:fixed;inset:0">Cookies`;
  const app = await openBuilder(browser, site.url('/long'));
  await app.locator('[data-ready][aria-busy=false]').waitFor();
  const page = app.frameLocator('iframe');
  expect(await page.locator('body > table > tbody > tr > td > a, body > ul > li > a').allTextContents()).toEqual(
    ['Row', 'Entry'].flatMap((kind) => numbers.map((number) => `${kind} ${number}`)),
  );
  expect(await page.locator('[onerror], template').count()).toBe(0);
  await page.locator('li a').last().click();
  await expect.poll(() => page.locator('li [data-sitewake-field=title]').count()).toBe(1500);
});

test('a target outlasts its scripts being run, a redesign, and time in front of nobody', async () => {
  const next = '<link rel="next" href="/post/2">';
  const post = (titles: string[], more = next) => cardsPage('Post', STRETCHED, titles, more).replaceAll('"', "'");
  site.routes['/post'] = post(TITLES);
  site.routes['/post/2'] = post(['Fog'], '');
  const app = await openBuilder(browser, site.url('/post'));

  await step('the picks stay when scripts are let run, though the drawn source is spelt otherwise', async () => {
    await pointAt(app.frameLocator('iframe').getByText(TITLES[0]));
    await pointAt(app.frameLocator('iframe').getByText('25 May'));
    await app.getByLabel('Heading').fill('Quay');
    await app.getByLabel('Follow "Next"').check();
    for (const isOn of [true, false]) {
      await expect.poll(() => app.getByLabel('Regex').inputValue()).toContain('<date>');
      await app.getByLabel('Let its scripts run').click();
      await app.getByRole('checkbox', { name: 'Let its scripts run', checked: isOn }).waitFor();
      await tableIn(app).toEqual(TITLES);
    }
    await app.getByRole('button', { name: 'Add to Daily' }).click();
    await headlinesIn(app, 'Quay').toEqual([...TITLES, 'Fog']);
    await headlinesIn(app, 'Quay', '.fresh').toEqual([]);
  });

  await step('refreshes an hour apart clear no New mark while nobody is there', async () => {
    const titles = [...TITLES];
    const pin = (time: number) => app.evaluate(`Date.now = () => ${time}; 0`);
    for (const [hours, title] of ['Tide', 'Pilots'].entries()) {
      titles.unshift(title);
      site.routes['/post'] = post(titles);
      await pin(Date.now() + (hours + 1) * 3_600_000);
      await app.getByRole('button', { name: 'Refresh' }).dispatchEvent('click');
      await headlinesIn(app, 'Quay').toContain(title);
    }
    await headlinesIn(app, 'Quay', '.fresh').toEqual(['Pilots', 'Tide']);
    await app.reload();
  });

  await step('after a redesign the repair is one click, and keeps the New marks', async () => {
    const entries = ['Pilots', 'Tide', ...TITLES].map(
      (title) => `<li><a href="/${title.length}">${title}</a> <span>${title.length} May</span>`,
    );
    site.routes['/post'] = `<title>Post</title><ol>${entries.join('')}</ol>`;
    await choose(app, 'More for Quay', 'Refresh now');
    await app.getByRole('link', { name: 'See the repair' }).click();
    await app.getByText('found 5 of its last items in the new layout.').waitFor();
    await app.getByRole('button', { name: 'Save' }).click();
    await headlinesIn(app, 'Quay', '.fresh').toEqual(['Pilots', 'Tide']);
    expect(await exported(app, 'CSV')).toContain('4 May');
  });

  await step('a feed with the same items is offered', async () => {
    const items = TITLES.map((title) => `<item><title>${title}</title><link>/${title.length}</link></item>`);
    site.routes['/feed'] = (_, response) =>
      response
        .writeHead(200, { 'content-type': 'application/rss+xml' })
        .end(`<rss><channel>${items.join('')}</channel></rss>`);
    site.routes['/blog'] = cardsPage(
      'Blog',
      STRETCHED,
      TITLES,
      '<link rel="alternate" type="application/rss+xml" href="/feed">',
    );
    const builder = await openBuilder(browser, site.url('/blog'));
    await pointAt(builder.frameLocator('iframe').getByText(TITLES[0]));
    await builder.getByRole('button', { name: 'Use the feed' }).waitFor();
    expect(await accessibilityViolations(builder)).toEqual([]);
    await builder.getByRole('button', { name: 'Use the feed' }).click();
    await headlinesIn(builder, 'Blog').toEqual(TITLES);
    expect(await exported(builder, 'webpluck configuration')).toContain(`${site.url('/feed')}\nselect  item\n`);
    await builder.close();
  });

  await step('a template keeps its charset and its renamed target, and names what fails or is missing', async () => {
    const template = Buffer.from(
      '<meta charset=iso-8859-1><h1>Café</h1><pluck name=quay item=1><li>title</pluck>',
      'latin1',
    );
    await importFile(app, 'Import webpluck configuration', 'mine.html', template);
    await app.getByText('mine.html is a webpluck template').waitFor();
    await importFile(app, 'Import webpluck template', 'mine.html', template);
    await app.getByLabel('Use as my Daily page').click();
    await app.getByRole('button', { name: 'Add it' }).click();
    await app.frameLocator('iframe').getByText(TITLES[0]).waitFor();
    await app.getByLabel('Use as my Daily page').click();
    await app.getByRole('main').getByRole('link', { name: 'Daily' }).click();
    await choose(app, 'More for Quay', 'Keywords and schedule');
    await app.getByText('Name and login').click();
    await app.getByLabel('Name', { exact: true }).fill('pier');
    await app.getByRole('button', { name: 'Save' }).click();
    await app.getByRole('dialog').waitFor({ state: 'detached' });
    await choose(app, 'More', 'Edit my template');
    await app.getByLabel('Use as my Daily page').click();
    await app.getByRole('main').getByRole('link', { name: 'Daily' }).click();
    site.routes['/post'] = (_, response) => response.writeHead(500).end();
    await app.getByRole('button', { name: 'Refresh' }).click();
    await app.getByText(/Quay: .*HTTP 500/).waitFor();
    expect(await exported(app, 'My template, filled in', 'latin1')).toContain('<h1>Café</h1><li>Pilots');
  });
});
