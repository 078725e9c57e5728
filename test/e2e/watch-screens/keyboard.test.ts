import type { Page } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { launchChromium } from '../../support/browser/chromium.ts';
import { article, highlights, statusIn } from '../../support/browser/watch-screens.ts';
import { startSite } from '../../support/servers/site.ts';
import { step } from '../../support/step.ts';

const site = await startSite();
const browser = await launchChromium();
await browser.allow('harbour.test');
afterAll(() => Promise.all([browser.close(), site.stop()]));
const app = await browser.openApp('welcome');

const LINKS = Array.from({ length: 300 }, (_, index) => `<a href="/berth/${index}">Berth ${index}</a>`).join(' ');
const serve = (wind: string, tide: string) => {
  site.routes['/'] = article('Almanac', `<p>Wind: ${wind}</p><p>${LINKS}</p><p>Tide: ${tide}</p>`);
};

const focusIn = (page: Page) =>
  page.evaluate(() => {
    const element = (document.activeElement.shadowRoot?.activeElement ?? document.activeElement) as HTMLInputElement;
    if (element.matches('body, main')) return element.localName;
    return element.ariaLabel || element.title || (element.labels?.[0] ?? element).textContent;
  });
const focus = () => expect.poll(() => focusIn(app));

/** However long the lists are, each control is a few Tabs away. */
async function tabTo(name: string | RegExp, { page = app, key = 'Tab' } = {}) {
  const passed = [];
  while (passed.length < 20) {
    await page.keyboard.press(key);
    passed.push(await focusIn(page));
    if (typeof name === 'string' ? passed.at(-1) === name : name.test(passed.at(-1))) return;
  }
  throw new Error(`${key} did not reach ${name}, but: ${passed.join(' | ')}`);
}

async function press(...keys: string[]) {
  for (const key of keys) await app.keyboard.press(key);
}

test('watches are made, read and managed by keyboard alone', async () => {
  await step('a page is watched, checked, read and quietened by keyboard alone', async () => {
    serve('calm', 'low');
    await app.getByLabel('Address to watch').waitFor();
    await tabTo('Address to watch');
    await app.keyboard.type(`${site.url('/', 'harbour.test')}\n`);
    await statusIn(app).toBe('Watching');
    await expect.poll(() => site.requests.length).toBe(2);
    serve('fresh', 'high');
    await tabTo('Check now');
    await press('Enter');
    await statusIn(app).toBe('Changed');
    await press('Shift+Tab', 'Enter');

    await focus().toBe('The page with its changes');
    await press('n');
    await app.getByText('Change 2 of 2').waitFor();
    await press('i');
    await focus().toBe('Ignore this block');
    await press('Enter');
    await highlights(app).toEqual(['fresh']);
    await focus().toBe('The page with its changes');
    await press('Control+z');
    await highlights(app).toEqual(['fresh', 'high']);
    await focus().toBe('The page with its changes');
    await tabTo(/^Changes/);
    await press('Escape', 'Enter');
    await focus().toMatch(/^Almanac/);
  });

  await step(
    'hundreds of watches are imported, edited, deleted and brought back without losing the focus',
    async () => {
      await tabTo('Watches', { key: 'Shift+Tab' });
      await press('Enter');
      await app.getByRole('button', { name: 'Export', disabled: false }).waitFor();
      await tabTo('Import');
      await press('Enter');
      await focus().toMatch(/^Or paste/);
      const entry = (index: number) =>
        `URL = ${site.url(`/${index}`, 'harbour.test')}\nName = Buoy ${100 + index}\nPaused = yes`;
      await app.keyboard.insertText(Array.from({ length: 300 }, (_, index) => entry(index)).join('\n\n'));
      await tabTo('Preview');
      await press('Enter');
      await app.getByRole('list', { name: 'Preview' }).waitFor();
      await tabTo('Import 300 watches');
      await press('Enter');
      await focus().toBe('Import');

      await app.getByText('Show more (251 left)').waitFor();
      await tabTo('Select Almanac');
      await press('ArrowDown');
      await tabTo('Edit');
      await press('Enter');
      await focus().toBe('Name');
      await press('Control+a');
      await app.keyboard.type('A first buoy\n');
      await expect
        .poll(() => app.locator('.watch-list > li:nth-child(2):focus-within .name').allTextContents())
        .toEqual(['A first buoy']);

      await tabTo('Delete');
      await press('Enter');
      await focus().toBe('Select Almanac');
      await press('Control+z');
      await app.getByText('A first buoy', { exact: true }).waitFor();
      await tabTo(/^Show more/);
      await press('Enter');
      await focus().toBe('Select Buoy 149');
    },
  );

  await step('parts of a page with hundreds of links are picked by keyboard alone', async () => {
    site.routes['/parts'] = site.routes['/'];
    const live = await browser.open(site.url('/parts', 'harbour.test'));
    const popup = await browser.clickToolbar(live);
    await popup.getByRole('button', { name: 'Choose parts' }).waitFor();
    await tabTo('Choose parts', { page: popup });
    await popup.keyboard.press('Enter').catch(() => 'the popup closes at once');
    await live.getByText('Watching the whole page').waitFor();
    for (const key of ['ArrowDown', 'ArrowRight', 'Enter']) await live.keyboard.press(key);
    await tabTo('Save', { page: live });
    await live.keyboard.press('Enter');
    await live.getByText('Watching 1 part. Checks run').waitFor();
  });
});
