import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { launchFirefox } from '../../support/browser/firefox.ts';
import { startSite } from '../../support/servers/site.ts';

const site = await startSite({
  '/': `<title>Ann's &lt;harbour> &amp; co</title><iod4 shout="Ahoy"><p>Calm seas<a href=/tides>Tides</a>`,
  '/tides': '<title>Tides</title>',
});
const at = (path: string) => site.url(path, 'harbour.test');
const firefox = await launchFirefox();
afterAll(() => Promise.all([firefox.close(), site.stop()]));

test('in Firefox a site is mapped, a circle is dragged to Extract, and the shout has its banner', async () => {
  const app = await firefox.openApp('stalker');
  await app.locator('[aria-label="Address to crawl"]').fill(at('/'));
  await app.click('.crawler [type=submit]');
  await app.waitForSelector('::-p-text(2 pages)');
  await app.waitForSelector('.map-surface[aria-busy=false]');
  await app.focus('.map-surface');
  await app.keyboard.press('n');
  const middleOf = async (selector: string) => {
    const { x, y, width, height } = await (await app.waitForSelector(selector)).boundingBox();
    return [x + width / 2, y + height / 2] as const;
  };
  await app.mouse.move(...(await middleOf('.map-ring')));
  await app.mouse.down();
  await app.mouse.move(...(await middleOf('[aria-label=Extract]')), { steps: 3 });
  await app.mouse.up();
  await expect.poll(() => app.evaluate(`document.querySelector('.extract')?.innerText`)).toContain('Calm seas');

  const tab = await firefox.open(at('/'));
  await expect.poll(() => tab.evaluate('document.documentElement.lastChild.shadowRoot?.textContent')).toContain('Ahoy');
  await tab.close();
});

test('all open tabs go into a stash, whose page Firefox imports as bookmarks', async () => {
  for (const path of ['/', '/tides']) await firefox.open(at(path));
  const app = await firefox.openApp('stashes');
  const press = (text: string) => app.locator(`::-p-xpath(//button[normalize-space()="${text}"])`).click();
  await press('New stash');
  await app.locator('dialog input').fill('Sailing');
  await press('Create');
  for (const text of ['Add', 'All open tabs']) await press(text);
  await app.waitForSelector('::-p-text(Links to Tides)');
  for (const text of ['Export', 'Save as HTML']) await press(text);
  await expect.poll(() => readdirSync(firefox.downloads)).toEqual(['Sailing.html']);

  const imported = await firefox.inChrome(`
      const { BookmarkHTMLUtils } = ChromeUtils.importESModule('resource://gre/modules/BookmarkHTMLUtils.sys.mjs');
      await BookmarkHTMLUtils.importFromFile(${JSON.stringify(join(firefox.downloads, 'Sailing.html'))});
      const found = (await PlacesUtils.bookmarks.search('harbour.test')).sort((a, b) => a.index - b.index);
      const folder = found[0] && (await PlacesUtils.bookmarks.fetch(found[0].parentGuid));
      return [folder?.title, ...found.map(({ title }) => title)].join('|');`);
  expect(imported).toBe("Sailing|Ann's <harbour> & co|Tides");
});
